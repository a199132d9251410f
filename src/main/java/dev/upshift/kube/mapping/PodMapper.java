package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.kube.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Maps pods and pod templates. Environment values, commands and annotations are not kept. */
public final class PodMapper {
    private static final int DEFAULT_GRACE_SECONDS = 30;
    private static final String SAFE_VOLUMES = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";

    private final Interner shared = new Interner();

    public Pod pod(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String node = KubeFields.optionalText(pod.path("spec"), "nodeName");
        return new Pod(
                shared.text(KubeFields.namespace(pod)),
                KubeFields.name(pod),
                shared.labels(metadata.path("labels")),
                controller(pod).map(shared::ref).orElse(null),
                node == null ? null : shared.text(node),
                phase(pod),
                KubeFields.isReady(pod),
                metadata.hasNonNull("deletionTimestamp"),
                waitingReason(pod).map(shared::text).orElse(null),
                shared.spec(spec(pod)),
                containerStatuses(pod)
                        .mapToInt(container -> KubeFields.count(container, "restartCount"))
                        .sum());
    }

    /** Maps the spec of a pod or of a pod template. */
    static PodSpec spec(JsonNode pod) {
        JsonNode spec = pod.path("spec");
        JsonNode volumes = spec.path("volumes");
        return new PodSpec(
                images(spec.path("containers")),
                Quantities.effectiveRequests(spec),
                SelectorMapper.nodeTerms(spec),
                KubeFields.each(spec.path("tolerations"), PodMapper::toleration),
                spec.at("/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution")
                        .valueStream()
                        .filter(term -> term.hasNonNull("labelSelector"))
                        .map(PodMapper::antiAffinity)
                        .toList(),
                volumes.valueStream()
                        .map(volume -> KubeFields.text(volume.path("persistentVolumeClaim"), "claimName"))
                        .filter(claim -> !claim.isEmpty())
                        .toList(),
                emptyDirs(pod),
                spec.path("terminationGracePeriodSeconds").asLong(DEFAULT_GRACE_SECONDS),
                PodMarks.of(pod),
                images(spec.path("initContainers")),
                hostPorts(spec),
                PodMarks.doNotDisruptUntil(pod));
    }

    private static List<Image> images(JsonNode containers) {
        return KubeFields.each(containers, container -> new Image(KubeFields.text(container, "image")));
    }

    /** The labels of namespaces are not read, so a {@code namespaceSelector} counts only when it is empty and selects all. */
    private static PodSpec.AntiAffinity antiAffinity(JsonNode term) {
        JsonNode namespaceSelector = term.path("namespaceSelector");
        return new PodSpec.AntiAffinity(
                SelectorMapper.labels(term.path("labelSelector")),
                KubeFields.text(term, "topologyKey"),
                KubeFields.each(term.path("namespaces"), JsonNode::asString),
                namespaceSelector.isObject() && namespaceSelector.isEmpty());
    }

    /** Returns the emptyDir volumes that Cluster Autoscaler also counts as local storage. */
    private static List<String> emptyDirs(JsonNode pod) {
        List<String> declaredSafe = List.of(KubeFields.text(pod.at("/metadata/annotations"), SAFE_VOLUMES)
                .strip()
                .split("\\s*,\\s*", -1));
        return pod.at("/spec/volumes")
                .valueStream()
                .filter(volume -> volume.has("emptyDir")
                        && !KubeFields.text(volume.path("emptyDir"), "medium").equals("Memory"))
                .map(volume -> KubeFields.text(volume, "name"))
                .filter(name -> !declaredSafe.contains(name))
                .toList();
    }

    /** On the host's network every port is a host port. Pods have that filled in; templates do not. */
    private static List<String> hostPorts(JsonNode spec) {
        String field = spec.path("hostNetwork").asBoolean(false) ? "containerPort" : "hostPort";
        return spec.path("containers")
                .valueStream()
                .flatMap(container -> container.path("ports").valueStream())
                .filter(port -> KubeFields.count(port, field) > 0)
                .map(port -> KubeFields.count(port, field) + "/"
                        + port.path("protocol").asString("TCP"))
                .toList();
    }

    private static Toleration toleration(JsonNode toleration) {
        boolean anyValue = KubeFields.text(toleration, "operator").equals("Exists");
        return new Toleration(
                KubeFields.optionalText(toleration, "key"),
                anyValue ? null : KubeFields.text(toleration, "value"),
                NodeMapper.effect(toleration).orElse(null));
    }

    private static Optional<ObjectRef> controller(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        if (metadata.path("annotations").has("kubernetes.io/config.mirror")) {
            return Optional.of(ObjectKind.NODE.named(KubeFields.text(pod.path("spec"), "nodeName")));
        }
        return metadata.path("ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("controller").asBoolean(false))
                .findFirst()
                .map(owner -> workloadOf(pod, owner));
    }

    private static ObjectRef workloadOf(JsonNode pod, JsonNode owner) {
        String kind = KubeFields.text(owner, "kind");
        String name = KubeFields.text(owner, "name");
        String namespace = KubeFields.namespace(pod);
        String hash = "-" + KubeFields.text(pod.path("metadata").path("labels"), "pod-template-hash");
        ObjectRef ref = ObjectRef.of(kind, namespace, name);
        if (ref.is(ObjectKind.REPLICA_SET) && name.endsWith(hash)) {
            return ObjectKind.DEPLOYMENT.named(namespace, name.substring(0, name.length() - hash.length()));
        }
        String group = KubeFields.text(owner, "apiVersion").replaceFirst("/.*", "");
        // Operators such as OpenKruise have a StatefulSet and a DaemonSet of their own.
        boolean namesake = Workload.Kind.of(ref).isPresent() && !group.equals("apps");
        return namesake ? ObjectRef.of(kind + "." + group, namespace, name) : ref;
    }

    private static Pod.Phase phase(JsonNode pod) {
        return switch (KubeFields.text(pod.path("status"), "phase")) {
            case "Pending" -> Pod.Phase.PENDING;
            case "Running" -> Pod.Phase.RUNNING;
            case "Succeeded" -> Pod.Phase.SUCCEEDED;
            case "Failed" -> Pod.Phase.FAILED;
            default -> Pod.Phase.UNKNOWN;
        };
    }

    private static Optional<String> waitingReason(JsonNode pod) {
        Stream<JsonNode> waits =
                containerStatuses(pod).map(container -> container.path("state").path("waiting"));
        return Stream.concat(Stream.of(KubeFields.condition(pod, "PodScheduled")), waits)
                .map(cause -> KubeFields.text(cause, "reason"))
                .filter(reason -> !reason.isEmpty())
                .findFirst();
    }

    private static Stream<JsonNode> containerStatuses(JsonNode pod) {
        return Stream.of("initContainerStatuses", "containerStatuses")
                .flatMap(containers -> pod.path("status").path(containers).valueStream());
    }
}
