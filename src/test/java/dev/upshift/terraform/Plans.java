package dev.upshift.terraform;

import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.stream.Stream;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.node.ObjectNode;

/** OpenTofu's own plans, and variations on them. */
public final class Plans {
    public static final String CLUSTER = "aws_eks_cluster.this";
    public static final String GROUP = "aws_eks_node_group.general";
    public static final String PROXY = "aws_eks_addon.kube_proxy";

    private final ObjectNode plan;

    private Plans(String name) {
        plan = (ObjectNode) Json.MAPPER.readTree(file(name));
    }

    public static Path file(String name) {
        return Path.of("src/test/resources/terraform", name + ".json").toAbsolutePath();
    }

    /** From 1.32 to 1.33: the cluster, one group and kube-proxy. */
    public static Plans upgrade() {
        return new Plans("a-clean-upgrade");
    }

    public static Plans noOp() {
        return new Plans("h-noop");
    }

    public ObjectNode tree() {
        return plan;
    }

    public ObjectNode resource(String address) {
        return (ObjectNode) plan.path("resource_changes")
                .valueStream()
                .filter(change -> change.path("address").asString().equals(address))
                .findFirst()
                .orElseThrow();
    }

    /** @param pointer into the resource's {@code change} */
    public Plans set(String address, String pointer, String json) {
        JsonPointer place = JsonPointer.compile("/change/" + pointer);
        resource(address)
                .withObject(place.head())
                .set(place.last().getMatchingProperty(), Json.MAPPER.readTree(json.replace('\'', '"')));
        return this;
    }

    public Plans version(String address, String from, String to) {
        String attribute = address.equals(PROXY) ? "addon_version" : "version";
        return set(address, "actions", from.equals(to) ? "['no-op']" : "['update']")
                .set(address, "before/" + attribute, "'" + from + "'")
                .set(address, "after/" + attribute, "'" + to + "'");
    }

    public Plans add(String address, String type, String... actions) {
        ObjectNode change = plan.withArray("resource_changes")
                .addObject()
                .put("address", address)
                .put("mode", "managed")
                .put("type", type)
                .putObject("change");
        Stream.of(actions).forEach(change.putArray("actions")::add);
        return this;
    }

    @Override
    public String toString() {
        return plan.toString();
    }
}
