package dev.upshift.model;

/** Who changes a thing. Upshift hands off whatever is not its own. */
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
}
