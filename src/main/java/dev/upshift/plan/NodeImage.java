package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.aws.Nodegroup;
import org.jspecify.annotations.Nullable;

/** What a node group's new nodes boot from. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = NodeImage.EksRelease.class, name = "eks-release"),
    @JsonSubTypes.Type(value = NodeImage.CustomTemplate.class, name = "custom-template"),
    @JsonSubTypes.Type(value = NodeImage.CustomAmi.class, name = "custom-ami")
})
public sealed interface NodeImage {
    /**
     * One of EKS's own AMIs.
     *
     * @param release missing when none could be read, so that EKS takes its newest
     * @param template a version that the user named; without it the group keeps the one that it has
     */
    record EksRelease(@Nullable String release, Nodegroup.@Nullable Template template) implements NodeImage {}

    /** A launch template version with a custom AMI, which the user has made. */
    record CustomTemplate(Nodegroup.Template template) implements NodeImage {}

    /** A custom AMI. The step first makes a launch template version for it, as a copy of {@code source}. */
    record CustomAmi(String ami, Nodegroup.Template source) implements NodeImage {}
}
