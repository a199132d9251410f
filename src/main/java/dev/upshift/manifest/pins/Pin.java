package dev.upshift.manifest.pins;

import dev.upshift.manifest.tree.Field;
import dev.upshift.model.ObjectRef;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A version of a chart or of an image that a file asks for.
 *
 * @param object what declares it
 * @param version as it is written, which may be a range, an expression or nothing; for an image, the whole reference
 * @param sharedBy who uses it, as the end of a sentence, if that may be more than one cluster
 */
public record Pin(
        Form form,
        ObjectRef object,
        Artifact artifact,
        Field version,
        Release release,
        @Nullable String sharedBy) {
    public enum Form {
        ARGO_CD,
        FLUX,
        HELMFILE,
        KUSTOMIZE,
        CHART_DEPENDENCY,
        TERRAFORM,
        IMAGE
    }

    /**
     * @param name the chart's own name, or the repository of an image
     * @param repository a URL if one is known, and otherwise the name that the file has for it
     * @param decidedBy what chooses the version in place of the version field, such as "a digest"
     */
    public record Artifact(
            String name, String repository, @Nullable String decidedBy) {
        /** From a reference such as {@code karpenter}, {@code jetstack/cert-manager} or {@code oci://host/path/name}. */
        static Artifact chart(String reference, String repository) {
            String path = reference.replaceFirst("/+$", "");
            int slash = path.lastIndexOf('/');
            return new Artifact(
                    path.substring(slash + 1),
                    repository.isEmpty() ? path.substring(0, Math.max(0, slash)) : repository,
                    null);
        }

        Artifact from(String url) {
            return new Artifact(name, url, decidedBy);
        }

        Artifact decided(String by) {
            return new Artifact(name, repository, by);
        }
    }

    /**
     * @param name that of the Helm release, or empty
     * @param cluster the destination that the file names, or empty
     * @param imageValues the Helm values that may pin an image, by their paths
     */
    public record Release(String name, String cluster, Map<String, String> imageValues) {
        static final Release UNKNOWN = new Release("", "", Map.of());
    }

    Pin with(Artifact other) {
        return new Pin(form, object, other, version, release, sharedBy);
    }

    Pin shared(String users) {
        return new Pin(form, object, artifact, version, release, users);
    }

    Pin atFirstLine() {
        Field field = new Field(version.place().at(1), version.key(), version.value(), version.beside());
        return new Pin(form, object, artifact, field, release, sharedBy);
    }
}
