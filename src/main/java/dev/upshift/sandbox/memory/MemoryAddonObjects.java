package dev.upshift.sandbox.memory;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.fleet.NewObjects;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Kubernetes objects that stand for an add-on. */
final class MemoryAddonObjects {
    private static final int STOCK_REPLICAS = 2;
    private static final Resources REQUESTS = new Resources(50, 70L << 20, 0);

    private MemoryAddonObjects() {}

    static Workload workloadOf(AddonWorkload addon) {
        ObjectRef ref = addon.workload();
        boolean everywhere = ref.is(ObjectKind.DAEMON_SET);
        Map<String, String> labels = Map.of("k8s-app", DefaultAddon.COREDNS.is(addon.name()) ? "kube-dns" : ref.name());
        Toleration toleration = everywhere ? Toleration.EVERY_TAINT : Toleration.of("CriticalAddonsOnly");
        PodSpec template = NewObjects.podSpec(addon.image(), REQUESTS, List.of(toleration), 30)
                .withPlacement(everywhere ? List.of(hostsOf(addon)) : List.of(), List.of());
        Workload.Rollout rollout =
                everywhere ? NewObjects.rollingUpdate("10%", "0") : NewObjects.rollingUpdate("1", "25%");
        int replicas = replicasOf(addon, STOCK_REPLICAS);
        return NewObjects.workload(ref, addon.owner(), LabelSelector.of(labels), labels, template, rollout, replicas);
    }

    static int replicasOf(AddonWorkload addon, int unlessSet) {
        return addon.setting("replicaCount")
                .map(count -> count.asInt(unlessSet))
                .orElse(unlessSet);
    }

    static PodSpec withImage(PodSpec spec, Image image) {
        List<Image> images = new ArrayList<>(spec.images());
        int main = IntStream.range(0, images.size())
                .filter(index -> images.get(index).shortName().equals(image.shortName()))
                .findFirst()
                .orElse(0);
        images.set(main, image);
        return spec.withImages(List.copyOf(images));
    }

    /** The sandbox keeps no manifests, so one ConfigMap stands for all that a real cluster would export. */
    static JsonNode export(AddonWorkload addon) {
        ObjectNode item = Json.MAPPER.createObjectNode().put("apiVersion", "v1").put("kind", "ConfigMap");
        item.putObject("metadata")
                .put("namespace", addon.workload().namespace())
                .put("name", addon.workload().name());
        ObjectNode data = item.putObject("data").put("image", addon.image().reference());
        for (AddonSetting setting : addon.settings()) {
            JsonNode value = setting.value();
            data.put(setting.path(), value.isString() ? value.asString() : value.toString());
        }
        return Json.kubernetesList(List.of(item));
    }

    private static LabelSelector hostsOf(AddonWorkload addon) {
        List<String> avoided = DefaultAddon.VPC_CNI.is(addon.name())
                ? List.of("fargate", "hybrid", "auto")
                : List.of("fargate", "auto");
        return new LabelSelector(List.of(
                new LabelSelector.Requirement(Node.COMPUTE_TYPE_LABEL, LabelSelector.Operator.NOT_IN, avoided)));
    }
}
