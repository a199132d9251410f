package dev.upshift.kube;

import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Siting;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a pod's {@link PodSpec.Mark}s. */
final class PodMarks {
    private static final Pattern RUNTIME_SOCKET = Pattern.compile(".*/(containerd|docker|dockershim)\\.sock");

    /** Where the system's own files are, which a new node has too. */
    private static final Pattern SYSTEM_PATH =
            Pattern.compile("/|/(dev|etc|lib|proc|run|sys|usr|var/run|var/log|var/lib/kubelet)(/.*)?");

    private PodMarks() {}

    static List<PodSpec.Mark> of(JsonNode pod) {
        return Stream.of(PodSpec.Mark.values()).filter(mark -> has(pod, mark)).toList();
    }

    private static boolean has(JsonNode pod, PodSpec.Mark mark) {
        JsonNode annotations = pod.at("/metadata/annotations");
        JsonNode spec = pod.path("spec");
        String safeToEvict = Fields.text(annotations, "cluster-autoscaler.kubernetes.io/safe-to-evict");
        return switch (mark) {
            case DO_NOT_DISRUPT ->
                Fields.text(annotations, "karpenter.sh/do-not-disrupt").equals("true");
            case NOT_SAFE_TO_EVICT -> safeToEvict.equals("false");
            case SAFE_TO_EVICT -> safeToEvict.equals("true");
            case NO_READINESS_PROBE ->
                spec.path("containers").valueStream().noneMatch(container -> container.has("readinessProbe"));
            case WRITES_HOST_PATH -> volumes(spec).anyMatch(volume -> holdsData(volume) && isWritten(volume, spec));
            case MOUNTS_RUNTIME_SOCKET ->
                volumes(spec)
                        .anyMatch(volume ->
                                RUNTIME_SOCKET.matcher(hostPath(volume)).matches());
            case SELINUX_LABEL -> hasSeLinuxLabel(spec);
            case GIT_REPO_VOLUME -> volumes(spec).anyMatch(volume -> volume.has("gitRepo"));
            case AVOIDS_FARGATE -> Fields.text(annotations, Siting.ANNOTATION).equals(Siting.EC2_VALUE);
            case TARGET_HEALTH_GATE ->
                spec.path("readinessGates")
                        .valueStream()
                        .anyMatch(gate -> Fields.text(gate, "conditionType").startsWith("target-health."));
        };
    }

    /** {@code Recursive} keeps the old way of labelling, in which pods can share a volume. */
    private static boolean hasSeLinuxLabel(JsonNode spec) {
        return !Fields.text(spec.path("securityContext"), "seLinuxChangePolicy").equals("Recursive")
                && Stream.concat(Stream.of(spec), spec.path("containers").valueStream())
                        .anyMatch(holder ->
                                !holder.at("/securityContext/seLinuxOptions").isEmpty());
    }

    private static boolean holdsData(JsonNode volume) {
        return volume.has("hostPath") && !SYSTEM_PATH.matcher(hostPath(volume)).matches();
    }

    private static boolean isWritten(JsonNode volume, JsonNode spec) {
        return spec.path("containers")
                .valueStream()
                .flatMap(container -> container.path("volumeMounts").valueStream())
                .anyMatch(mount -> mount.path("name").equals(volume.path("name"))
                        && !mount.path("readOnly").asBoolean(false));
    }

    private static String hostPath(JsonNode volume) {
        return Fields.text(volume.path("hostPath"), "path");
    }

    private static Stream<JsonNode> volumes(JsonNode spec) {
        return spec.path("volumes").valueStream();
    }
}
