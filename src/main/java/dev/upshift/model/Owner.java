package dev.upshift.model;

/** The tool or person that manages a resource. A change that Upshift may not make itself becomes a manual step. */
public enum Owner {
    UPSHIFT("Upshift"),
    ARGO_CD("Argo CD"),
    FLUX("Flux"),
    HELM("Helm"),
    TERRAFORM("Terraform"),
    KARPENTER("Karpenter"),
    OPERATOR("the operator"),
    EKSCTL("eksctl"),
    CLOUDFORMATION("CloudFormation"),
    CDK("the CDK"),
    CROSSPLANE("Crossplane"),
    ACK("ACK");

    private final String title;

    Owner(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** As the owner that an object's metadata shows: it belongs to a Helm release that changes only when someone runs a command. */
    public boolean installsWithHelm() {
        return this == HELM || this == TERRAFORM;
    }

    public boolean isGitOps() {
        return this == ARGO_CD || this == FLUX;
    }
}
