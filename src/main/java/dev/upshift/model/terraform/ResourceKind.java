package dev.upshift.model.terraform;

import java.util.Arrays;

/** The types of resource that a cluster cannot lose without harm. */
public enum ResourceKind {
    CLUSTER("aws_eks_cluster", "cluster", "That deletes the cluster and everything that runs in it."),
    NODEGROUP(
            "aws_eks_node_group",
            "node group",
            "EKS terminates its nodes after five minutes, even if pods still run on them."),
    FARGATE_PROFILE("aws_eks_fargate_profile", "Fargate profile", "EKS deletes its pods with it."),
    ADDON("aws_eks_addon", "add-on", "Unless it is preserved, its pods are deleted with it."),
    ROLE(
            "aws_iam_role",
            "IAM role",
            "Everything that has assumed the role loses its access, and access entries do not carry over to a new role."),
    LAUNCH_TEMPLATE("aws_launch_template", "launch template", "A node group that uses it can no longer launch nodes."),
    OTHER("", "resource", "");

    private final String type;
    private final String noun;
    private final String loss;

    ResourceKind(String type, String noun, String loss) {
        this.type = type;
        this.noun = noun;
        this.loss = loss;
    }

    public static ResourceKind of(String type) {
        return Arrays.stream(values())
                .filter(kind -> kind.type.equals(type))
                .findFirst()
                .orElse(OTHER);
    }

    public String noun() {
        return noun;
    }

    /** The consequence of destroying it, as a sentence. */
    public String loss() {
        return loss;
    }

    public boolean isEks() {
        return type.startsWith("aws_eks_");
    }
}
