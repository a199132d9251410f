package dev.upshift.release;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.Json;
import dev.upshift.store.Yaml;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Upshift's own release file. Its YAML omits {@code toolVersion}, so that an export changes only when the cluster does.
 *
 * @param components the components that a third-party release lists, about which nothing more is known
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ReleaseDocument(
        @Nullable String name,
        @Nullable ReleaseVersion kubernetes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ReleaseVersion> nodeImages,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ReleaseVersion> addons,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ReleaseVersion> controllers,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ReleaseVersion> components,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ReleaseVersion> apps,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Part> unknown) {
    public static ReleaseDocument of(Release release) {
        Function<Part, Map<String, ReleaseVersion>> versions = part -> release.all(part)
                .collect(Collectors.toMap(Release.Entry::name, Release.Entry::version, (one, other) -> one));
        return new ReleaseDocument(
                release.name(),
                release.versionOf(Part.KUBERNETES, Release.KUBERNETES).orElse(null),
                versions.apply(Part.NODE_IMAGE),
                versions.apply(Part.ADDON),
                versions.apply(Part.CONTROLLER),
                versions.apply(Part.COMPONENT),
                versions.apply(Part.APP),
                release.unknown());
    }

    public String asYaml() {
        ObjectNode document = (ObjectNode) Json.MAPPER.readTree(Documents.formatLine(DocumentKind.RELEASE_FILE, this));
        return Yaml.of(document.without("toolVersion"));
    }
}
