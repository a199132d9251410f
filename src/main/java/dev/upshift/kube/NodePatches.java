package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.PortException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The changes to a node that depend on what the node has now. */
record NodePatches(ApiServer server) {
    private static final int MOST_ATTEMPTS = 5;

    void setCanaryMark(String name, boolean marked) {
        server.find(ApiResource.NODES, null, name).ifPresent(node -> {
            // The label's value records whether the annotation is Upshift's, and so has to be removed with it.
            JsonNode mark = node.at("/metadata/labels").path(Node.CANARY_MARK);
            boolean isProtected = node.at("/metadata/annotations")
                    .path(Node.NO_SCALE_DOWN)
                    .asString("")
                    .equals("true");
            boolean isOurs = mark.isMissingNode()
                    ? marked && !isProtected
                    : mark.asString("").equals("true");
            ObjectNode patch = KubeFields.object();
            patch.withObject("/metadata/labels").put(Node.CANARY_MARK, marked ? Boolean.toString(isOurs) : null);
            if (isOurs) {
                patch.withObject("/metadata/annotations").put(Node.NO_SCALE_DOWN, marked ? "true" : null);
            }
            server.unlessGone(Request.patch(ApiResource.NODES, null, name, patch));
        });
    }

    /** Kubelets and controllers write to nodes all the time, so a conflict is tried again at once. */
    void setTaint(String name, Taint taint, boolean present) {
        PortException.retryingConflicts(MOST_ATTEMPTS, () -> patchTaints(name, taint, present));
    }

    private void patchTaints(String name, Taint taint, boolean present) {
        server.find(ApiResource.NODES, null, name).ifPresent(node -> {
            ObjectNode patch = KubeFields.object();
            // A patch replaces the whole list, so it must fail if someone else has changed the node since.
            patch.withObject("/metadata").set("resourceVersion", node.at("/metadata/resourceVersion"));
            ArrayNode taints = patch.withObject("/spec").putArray("taints");
            node.at("/spec/taints")
                    .valueStream()
                    .filter(other -> !taint.key().equals(other.path("key").asString("")))
                    .forEach(taints::add);
            if (present) {
                taints.addObject()
                        .put("key", taint.key())
                        .put("value", taint.value())
                        .put("effect", nameOf(taint.effect()));
            }
            server.unlessGone(Request.patch(ApiResource.NODES, null, name, patch));
        });
    }

    private static String nameOf(Taint.Effect effect) {
        return switch (effect) {
            case NO_SCHEDULE -> "NoSchedule";
            case PREFER_NO_SCHEDULE -> "PreferNoSchedule";
            case NO_EXECUTE -> "NoExecute";
        };
    }
}
