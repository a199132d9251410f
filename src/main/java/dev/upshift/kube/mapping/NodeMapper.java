package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.PortException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Maps nodes. */
public final class NodeMapper {
    private final Interner shared = new Interner();

    /** Empty for a Node object that no kubelet has reported to: it runs nothing, and has no version to count. */
    public Optional<Node> node(JsonNode node) {
        JsonNode info = node.path("status").path("nodeInfo");
        String kubelet = KubeFields.text(info, "kubeletVersion");
        if (kubelet.isEmpty()) {
            return Optional.empty();
        }
        JsonNode allocatable = node.path("status").path("allocatable");
        return Optional.of(new Node(
                KubeFields.name(node),
                version(kubelet, "Node " + KubeFields.name(node)),
                KubeFields.isReady(node),
                node.path("spec").path("unschedulable").asBoolean(false),
                Instant.parse(KubeFields.text(node.path("metadata"), "creationTimestamp")),
                shared.labels(node.path("metadata").path("labels")),
                KubeFields.each(node.path("spec").path("taints"), NodeMapper::taint),
                Quantities.resources(allocatable),
                Quantities.pods(allocatable),
                shared.text(KubeFields.text(info, "osImage")),
                shared.text(KubeFields.text(info, "containerRuntimeVersion")),
                instanceId(node)));
    }

    /** From a provider id such as {@code aws:///us-west-2a/i-0123456789abcdef0}. */
    private static @Nullable String instanceId(JsonNode node) {
        String provider = KubeFields.text(node.path("spec"), "providerID");
        String last = provider.substring(provider.lastIndexOf('/') + 1);
        return provider.startsWith("aws:") && last.startsWith("i-") ? last : null;
    }

    public static KubeVersion version(String text, String reporter) {
        return KubeVersion.tryParse(text)
                .orElseThrow(() -> new PortException(
                        PortException.Kind.REFUSED,
                        reporter + " reports the version '" + text + "', so version skew cannot be checked.",
                        "Make the node's kubelet report a Kubernetes version such as v1.34.1."));
    }

    private static Taint taint(JsonNode taint) {
        return new Taint(
                KubeFields.text(taint, "key"),
                KubeFields.text(taint, "value"),
                effect(taint).orElse(Taint.Effect.NO_SCHEDULE));
    }

    static Optional<Taint.Effect> effect(JsonNode taintOrToleration) {
        return switch (KubeFields.text(taintOrToleration, "effect")) {
            case "NoSchedule" -> Optional.of(Taint.Effect.NO_SCHEDULE);
            case "PreferNoSchedule" -> Optional.of(Taint.Effect.PREFER_NO_SCHEDULE);
            case "NoExecute" -> Optional.of(Taint.Effect.NO_EXECUTE);
            default -> Optional.empty();
        };
    }
}
