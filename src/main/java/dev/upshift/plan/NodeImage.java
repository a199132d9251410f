package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.aws.Nodegroup;
import org.jspecify.annotations.Nullable;

/** The AMI or launch template version that a node group's new nodes boot from. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = NodeImage.EksRelease.class, name = "eks-release"),
    @JsonSubTypes.Type(value = NodeImage.CustomTemplate.class, name = "custom-template"),
    @JsonSubTypes.Type(value = NodeImage.CustomAmi.class, name = "custom-ami")
})
public sealed interface NodeImage {
    /**
     * An EKS optimized AMI.
     *
     * @param release null if none could be read, in which case EKS uses its newest
     * @param template a version that the user named; without it, the node group keeps its current one
     */
    record EksRelease(@Nullable String release, Nodegroup.@Nullable Template template) implements NodeImage {}

    /** A launch template version with a custom AMI, which the user has created. */
    record CustomTemplate(Nodegroup.Template template) implements NodeImage {}

    /** A custom AMI. The step first creates a launch template version for it, as a copy of {@code source}. */
    record CustomAmi(String ami, Nodegroup.Template source) implements NodeImage {}
}
