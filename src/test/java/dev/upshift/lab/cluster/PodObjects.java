package dev.upshift.lab.cluster;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Toleration;
import java.util.Arrays;
import java.util.Locale;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the model's pod specs and selectors into Kubernetes's. */
final class PodObjects {
    static final String GPU = "nvidia.com/gpu";

    private PodObjects() {}

    static ObjectNode spec(PodSpec pod) {
        ObjectNode spec = YamlTemplates.object(
                "{terminationGracePeriodSeconds: %s, tolerations: %s}",
                pod.gracePeriodSeconds(),
                pod.tolerations().stream().map(PodObjects::toleration).toList());
        ArrayNode containers = spec.putArray("containers");
        pod.images()
                .forEach(image ->
                        containers.add(YamlTemplates.object("{name: %s, image: %s}", "c" + containers.size(), image)));
        if (!pod.has(PodSpec.Mark.NO_READINESS_PROBE)) {
            containers.forEach(container -> container
                    .withObjectProperty("readinessProbe")
                    .putObject("tcpSocket")
                    .put("port", 8080));
        }
        ObjectNode resources =
                containers.get(0).withObjectProperty("resources").set("requests", quantities(pod.requests()));
        if (pod.requests().gpus() > 0) {
            resources.putObject("limits").put(GPU, pod.requests().gpus());
        }
        ArrayNode volumes = spec.putArray("volumes");
        pod.claims()
                .forEach(claim -> volumes.add(
                        YamlTemplates.object("{name: %1$s, persistentVolumeClaim: {claimName: %1$s}}", claim)));
        pod.emptyDirs().forEach(name -> volumes.add(YamlTemplates.object("{name: %s, emptyDir: {}}", name)));
        for (LabelSelector term : pod.nodeTerms()) {
            spec.withArray("/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms")
                    .add(selector(term));
        }
        for (PodSpec.AntiAffinity term : pod.antiAffinity()) {
            spec.withArray("/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution")
                    .add(YamlTemplates.object(
                            "{labelSelector: %s, topologyKey: %s}", selector(term.pods()), term.topologyKey()));
        }
        return spec;
    }

    static ObjectNode selector(LabelSelector selector) {
        return YamlTemplates.object(
                "{matchExpressions: %s}",
                selector.requirements().stream()
                        .map(each -> YamlTemplates.object(
                                "{key: %s, operator: %s, values: %s}",
                                each.key(), camelCase(each.operator()), each.values()))
                        .toList());
    }

    static ObjectNode quantities(Resources resources) {
        ObjectNode list =
                YamlTemplates.object("{cpu: %s, memory: %s}", resources.cpuMillis() + "m", resources.memoryBytes());
        return resources.gpus() == 0 ? list : list.put(GPU, resources.gpus());
    }

    private static ObjectNode toleration(Toleration toleration) {
        return YamlTemplates.object(
                "{key: %s, operator: %s, value: %s, effect: %s}",
                requireNonNullElse(toleration.key(), ""),
                toleration.value() == null ? "Exists" : "Equal",
                requireNonNullElse(toleration.value(), ""),
                toleration.effect() == null ? "" : camelCase(toleration.effect()));
    }

    /** {@code NO_SCHEDULE} becomes {@code NoSchedule}. */
    static String camelCase(Enum<?> constant) {
        return Arrays.stream(constant.name().split("_"))
                .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
                .collect(joining());
    }
}
