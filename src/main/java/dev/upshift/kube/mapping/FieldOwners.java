package dev.upshift.kube.mapping;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.store.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and preserves {@code metadata.managedFields}, the API server's record of which program set which field. */
public record FieldOwners(ApiServer server) {
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    /**
     * Patches an object, and then gives the fields back to their owners. A patch makes Upshift the owner of what it
     * changes, even after the value is restored, and the next server-side apply of that field would then fail with a
     * conflict. Helm 4 upgrades in that way.
     */
    public void patchKeepingOwners(ApiResource resource, @Nullable String namespace, String name, JsonNode patch) {
        List<JsonNode> owners = server.call(
                        Request.firstPage(resource, namespace).where("metadata.name=" + name))
                .at("/items/0/metadata/managedFields")
                .valueStream()
                .filter(entry -> !KubeFields.text(entry, "manager").equals("upshift"))
                .toList();
        server.call(Request.patch(resource, namespace, name, patch));
        if (!owners.isEmpty()) {
            ObjectNode giveBack = KubeFields.object();
            giveBack.withObject("/metadata").putArray("managedFields").addAll(owners);
            server.call(Request.patch(resource, namespace, name, giveBack));
        }
    }

    /** A list as the server sends it. {@link Lists} leaves out the fields of each owner, to save memory. */
    public List<JsonNode> firstPageOf(ApiResource resource) {
        return server.call(Request.firstPage(resource, null))
                .path("items")
                .valueStream()
                .toList();
    }

    /** Whether the object shows the manifests that were applied to it, and none of them has this field. */
    static boolean isUndeclared(JsonNode object, String... field) {
        String lastApplied = KubeFields.text(object.at("/metadata/annotations"), LAST_APPLIED);
        Stream<JsonNode> onClient = lastApplied.isEmpty()
                ? Stream.empty()
                : Json.objectIn(lastApplied).stream().map(manifest -> manifest.at("/" + String.join("/", field)));
        Stream<JsonNode> onServer = object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> KubeFields.text(entry, "operation").equals("Apply")
                        && !entry.has("subresource")
                        && entry.has("fieldsV1"))
                .map(entry -> entry.at("/fieldsV1/f:" + String.join("/f:", field)));
        List<JsonNode> declared = Stream.concat(onClient, onServer).toList();
        return !declared.isEmpty() && declared.stream().allMatch(JsonNode::isMissingNode);
    }
}
