package dev.upshift.model.kube;

/** The kind of compute that runs a node, which decides how its kubelet gets a new version. */
public enum Compute {
    MANAGED,
    FARGATE,
    AUTO_MODE,
    KARPENTER,
    HYBRID,
    SELF_MANAGED
}
