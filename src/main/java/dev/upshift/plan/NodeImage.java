package dev.upshift.plan;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.release.WantedImage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The AMI or launch template version that a node group's new nodes boot from. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = NodeImage.EksRelease.class, name = "eks-release"),
    @JsonSubTypes.Type(value = NodeImage.CustomTemplate.class, name = "custom-template"),
    @JsonSubTypes.Type(value = NodeImage.CustomAmi.class, name = "custom-ami")
})
public sealed interface NodeImage {
    /** The launch template version that the image names, if any. */
    Nodegroup.@Nullable Template template();

    /** What a node group reports when it has this image. */
    default WantedImage wanted() {
        if (this instanceof CustomAmi custom) {
            return new WantedImage(custom.ami(), null);
        }
        return new WantedImage(
                this instanceof EksRelease eks ? eks.release() : null,
                Optional.ofNullable(template()).map(Nodegroup.Template::version).orElse(null));
    }

    /**
     * An EKS optimized AMI.
     *
     * @param release null if none could be read, in which case EKS uses its newest
     * @param template a version that the user named; without it, the node group keeps its current one
     */
    record EksRelease(@Nullable String release, Nodegroup.@Nullable Template template) implements NodeImage {
        public static final EksRelease NEWEST = new EksRelease(null, null);
    }

    /** A launch template version with a custom AMI, which the user has created. */
    record CustomTemplate(Nodegroup.Template template) implements NodeImage {}

    /** A custom AMI. The step first creates a launch template version for it, as a copy of {@code source}. */
    record CustomAmi(String ami, Nodegroup.Template source) implements NodeImage {
        @Override
        public Nodegroup.Template template() {
            return source;
        }
    }
}
