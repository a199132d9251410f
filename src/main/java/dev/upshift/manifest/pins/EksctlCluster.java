package dev.upshift.manifest.pins;

import static dev.upshift.manifest.tree.Trees.text;

import dev.upshift.manifest.tree.Field;
import dev.upshift.model.Source;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The versions in an eksctl ClusterConfig.
 *
 * @param region empty if the file names none
 */
public record EksctlCluster(String name, String region, Field version, List<Addon> addons, List<Nodegroup> nodegroups) {
    public record Addon(String name, Field version, boolean preservesEdits) {}

    public record Nodegroup(String name, Field releaseVersion, String templateId, Field templateVersion) {}

    static EksctlCluster of(JsonNode config, Source file) {
        JsonNode metadata = config.path("metadata");
        return new EksctlCluster(
                text(metadata, "name"),
                text(metadata, "region"),
                named(metadata, "version", file),
                config.path("addons")
                        .valueStream()
                        .map(addon -> new Addon(
                                text(addon, "name"),
                                named(addon, "version", file),
                                text(addon, "resolveConflicts").equalsIgnoreCase("preserve")))
                        .toList(),
                config.path("managedNodeGroups")
                        .valueStream()
                        .map(group -> nodegroup(group, file))
                        .toList());
    }

    private static Nodegroup nodegroup(JsonNode group, Source file) {
        JsonNode template = group.path("launchTemplate");
        return new Nodegroup(
                text(group, "name"),
                named(group, "releaseVersion", file),
                text(template, "id"),
                Field.of(template, "version", text(template, "id"), file));
    }

    private static Field named(JsonNode parent, String key, Source file) {
        return Field.of(parent, key, text(parent, "name"), file);
    }
}
