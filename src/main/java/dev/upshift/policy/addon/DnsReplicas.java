package dev.upshift.policy.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** CoreDNS's replica count. An autoscaler may own it, and EKS resets it with every update unless it is configured. */
public final class DnsReplicas {
    /** The key in the configuration values, and the path of the setting. */
    public static final String KEY = "replicaCount";

    /** The replica count that EKS resets to. */
    public static final int STOCK = 2;

    private DnsReplicas() {}

    public static boolean isCount(AddonSetting setting) {
        return setting.path().equals(KEY);
    }

    /** The count that these configuration values set. */
    public static Optional<Integer> configured(@Nullable String values) {
        return Json.objectIn(values)
                .map(tree -> tree.path(KEY))
                .filter(JsonNode::isInt)
                .map(JsonNode::intValue);
    }

    public static boolean isAutoscaled(Snapshot snapshot) {
        return isAutoscaled(
                snapshot.eks()
                        .addon(DefaultAddon.COREDNS.addonName())
                        .map(Addon::configurationValues)
                        .orElse(null),
                snapshot.inventory(),
                snapshot.kubernetes().workloads());
    }

    /** By EKS itself, by a HorizontalPodAutoscaler, or by the cluster-proportional-autoscaler. */
    public static boolean isAutoscaled(@Nullable String values, Inventory inventory, List<Workload> workloads) {
        return Json.objectIn(values)
                        .filter(tree -> tree.at("/autoScaling/enabled").asBoolean(false))
                        .isPresent()
                || inventory.autoscalers().stream()
                        .anyMatch(autoscaler -> autoscaler.target().equals(DefaultAddon.COREDNS.workload()))
                || workloads.stream().anyMatch(DnsReplicas::isProportionalAutoscaler);
    }

    /** Its target is in its arguments, which are not read, so its name has to tell. */
    private static boolean isProportionalAutoscaler(Workload workload) {
        String name = workload.ref().name();
        return (name.contains("dns") || name.endsWith("cluster-proportional-autoscaler"))
                && workload.template().images().stream()
                        .anyMatch(image -> image.shortName().startsWith("cluster-proportional-autoscaler"));
    }
}
