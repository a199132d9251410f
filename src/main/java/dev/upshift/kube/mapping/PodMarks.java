package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.Durations;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodSpec;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a pod's {@link PodSpec.Mark}s. */
final class PodMarks {
    private static final Pattern RUNTIME_SOCKET = Pattern.compile(".*/(containerd|docker|dockershim)\\.sock");

    /** Host paths of operating system files, which also exist on a new node. */
    private static final Pattern SYSTEM_PATH =
            Pattern.compile("/|/(dev|etc|lib|proc|run|sys|usr|var/run|var/log|var/lib/kubelet)(/.*)?");

    private static final Pattern LEADER_ELECTION =
            Pattern.compile("--?(enable-)?leader-?elect(ion)?(=true)?", Pattern.CASE_INSENSITIVE);

    private static final String DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

    /** One part of a duration as Go writes it, such as the {@code 1.5h} of {@code 1.5h30s}. */
    private static final Pattern DURATION_PART = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)([hms])");

    private PodMarks() {}

    static List<PodSpec.Mark> of(JsonNode pod) {
        return Stream.of(PodSpec.Mark.values()).filter(mark -> has(pod, mark)).toList();
    }

    /** Karpenter counts a duration from the pod's start, and ignores a value that is neither a duration nor "true". */
    static @Nullable Instant doNotDisruptUntil(JsonNode pod) {
        String value = KubeFields.text(pod.at("/metadata/annotations"), DO_NOT_DISRUPT);
        String start = KubeFields.text(pod.path("status"), "startTime");
        if (value.isEmpty()
                || start.isEmpty()
                || !DURATION_PART.matcher(value).replaceAll("").isEmpty()) {
            return null;
        }
        double seconds = DURATION_PART
                .matcher(value)
                .results()
                .mapToDouble(part -> Double.parseDouble(part.group(1))
                        * Durations.parse("1" + part.group(2)).toSeconds())
                .sum();
        return Instant.parse(start).plusSeconds((long) seconds);
    }

    private static boolean has(JsonNode pod, PodSpec.Mark mark) {
        JsonNode annotations = pod.at("/metadata/annotations");
        JsonNode spec = pod.path("spec");
        String safeToEvict = KubeFields.text(annotations, "cluster-autoscaler.kubernetes.io/safe-to-evict");
        return switch (mark) {
            case DO_NOT_DISRUPT -> KubeFields.text(annotations, DO_NOT_DISRUPT).equals("true");
            case NOT_SAFE_TO_EVICT -> safeToEvict.equals("false");
            case SAFE_TO_EVICT -> safeToEvict.equals("true");
            case NO_READINESS_PROBE ->
                spec.path("containers").valueStream().noneMatch(container -> container.has("readinessProbe"));
            case WRITES_HOST_PATH -> volumes(spec).anyMatch(volume -> holdsData(volume) && isWritten(volume, spec));
            case MOUNTS_RUNTIME_SOCKET ->
                volumes(spec)
                        .anyMatch(volume ->
                                RUNTIME_SOCKET.matcher(hostPath(volume)).matches());
            case ELECTS_LEADER -> containers(spec).anyMatch(PodMarks::electsLeader);
            case NEVER_PULLS ->
                containers(spec)
                        .anyMatch(container ->
                                KubeFields.text(container, "imagePullPolicy").equals("Never"));
            case UNMODELLED_PLACEMENT -> hasUnmodelledPlacement(spec);
            // The kubelet sets the grace period to 0 once the containers have stopped.
            case HELD_BY_FINALIZER ->
                pod.at("/metadata/deletionGracePeriodSeconds").asLong(-1) == 0
                        && !pod.at("/metadata/finalizers").isEmpty();
            case HOST_NETWORK -> spec.path("hostNetwork").asBoolean(false);
            case BRANCH_INTERFACE ->
                containers(spec)
                        .anyMatch(container -> container.at("/resources/limits").has("vpc.amazonaws.com/pod-eni"));
            case SELINUX_LABEL -> hasSeLinuxLabel(spec);
            case GIT_REPO_VOLUME -> volumes(spec).anyMatch(volume -> volume.has("gitRepo"));
            case AVOIDS_FARGATE ->
                KubeFields.text(annotations, PlacementPatch.ANNOTATION).equals(PlacementPatch.EC2_VALUE);
            case TARGET_HEALTH_GATE ->
                spec.path("readinessGates")
                        .valueStream()
                        .anyMatch(gate -> KubeFields.text(gate, "conditionType").startsWith("target-health."));
        };
    }

    /** {@code Recursive} keeps the old way of labelling, in which pods can share a volume. */
    private static boolean hasSeLinuxLabel(JsonNode spec) {
        return !KubeFields.text(spec.path("securityContext"), "seLinuxChangePolicy")
                        .equals("Recursive")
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
        return KubeFields.text(volume.path("hostPath"), "path");
    }

    private static Stream<JsonNode> volumes(JsonNode spec) {
        return spec.path("volumes").valueStream();
    }

    private static boolean electsLeader(JsonNode container) {
        return Stream.of("command", "args")
                .flatMap(list -> container.path(list).valueStream())
                .anyMatch(word -> LEADER_ELECTION.matcher(word.asString("")).matches());
    }

    private static boolean hasUnmodelledPlacement(JsonNode spec) {
        return !spec.at("/affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution")
                        .isEmpty()
                || spec.path("topologySpreadConstraints")
                        .valueStream()
                        .anyMatch(spread ->
                                KubeFields.text(spread, "whenUnsatisfiable").equals("DoNotSchedule"));
    }

    private static Stream<JsonNode> containers(JsonNode spec) {
        return Stream.concat(
                spec.path("initContainers").valueStream(),
                spec.path("containers").valueStream());
    }
}
