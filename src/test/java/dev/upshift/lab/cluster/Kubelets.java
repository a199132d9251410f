package dev.upshift.lab.cluster;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Does for every node what its kubelet would: reports pods Ready a moment after they arrive, and ends deleted ones. */
final class Kubelets {
    /** Long enough for a careless drain to leave a Service with no ready pod. */
    private static final Duration POD_START = Duration.ofMillis(200);

    private final Api api;
    private final Map<String, Instant> arrivals = new HashMap<>();
    private final Set<String> started = new HashSet<>();
    private final Set<String> ended = new HashSet<>();
    private final Set<String> crashed = new HashSet<>();
    private volatile Predicate<JsonNode> crashing = pod -> false;

    Kubelets(Api api) {
        this.api = api;
    }

    /** From now on these pods crash, and no others. */
    void crash(Predicate<JsonNode> pods) {
        crashing = pods;
    }

    void sync(List<JsonNode> pods) {
        for (JsonNode pod : pods) {
            String uid = Mirror.uid(pod);
            if (!pod.path("spec").has("nodeName") || ended.contains(uid)) {
                continue;
            }
            Instant due = arrivals.computeIfAbsent(uid, unused -> Instant.now()).plus(POD_START);
            if (pod.path("metadata").has("deletionTimestamp")) {
                end(api, pod);
                ended.add(uid);
            } else if (crashing.test(pod)) {
                if (!crashed.contains(uid)) {
                    reportCrash(pod);
                    crashed.add(uid);
                }
            } else if (!isRunning(pod) && Instant.now().isAfter(due) && canStart(pod, pods)) {
                start(pod);
                started.add(uid);
                crashed.remove(uid);
            }
        }
    }

    private boolean isRunning(JsonNode pod) {
        String uid = Mirror.uid(pod);
        return started.contains(uid) && !crashed.contains(uid) && !ended.contains(uid);
    }

    private boolean canStart(JsonNode pod, List<JsonNode> all) {
        JsonNode labels = pod.at("/metadata/labels");
        if (labels.has(LabFleet.NEEDS_APP)) {
            return all.stream()
                    .anyMatch(other -> other.at("/metadata/labels/app").equals(labels.get(LabFleet.NEEDS_APP))
                            && isRunning(other));
        }
        // Like an application that cannot reach its database from a node's security group.
        return !labels.has(LabFleet.NEEDS_FARGATE)
                || pod.at("/spec/nodeName").asString().startsWith("fargate-");
    }

    private void reportCrash(JsonNode pod) {
        List<ObjectNode> containers = pod.at("/spec/containers")
                .valueStream()
                .map(container -> YamlTemplates.object(
                        "{name: %s, image: %s, ready: false, restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}}}",
                        container.path("name"), container.path("image")))
                .toList();
        api.patch(Api.podPath(pod) + "/status", YamlTemplates.object("""
                status:
                  phase: Running
                  containerStatuses: %s
                  conditions: [{type: ContainersReady, status: "False"}, {type: Ready, status: "False"}]
                """, containers));
    }

    static void end(Api api, JsonNode pod) {
        api.delete(
                Api.podPath(pod),
                YamlTemplates.object("{gracePeriodSeconds: 0, preconditions: {uid: %s}}", Mirror.uid(pod)));
    }

    /** The address is data only: nothing in the lab dials a pod. */
    private void start(JsonNode pod) {
        // A pod that recovers from a crash keeps its address.
        String address =
                pod.at("/status/podIP").asString("10.244." + started.size() / 250 + "." + (started.size() % 250 + 1));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        List<ObjectNode> containers = pod.at("/spec/containers")
                .valueStream()
                .map(container -> YamlTemplates.object(
                        "{name: %s, image: %s, ready: true, started: true, state: {running: {startedAt: %s}}}",
                        container.path("name"), container.path("image"), now))
                .toList();
        api.patch(Api.podPath(pod) + "/status", YamlTemplates.object("""
                status:
                  phase: Running
                  podIP: %1$s
                  podIPs: [{ip: %1$s}]
                  startTime: %2$s
                  containerStatuses: %3$s
                  conditions:
                    - {type: Initialized, status: "True", lastTransitionTime: %2$s}
                    - {type: ContainersReady, status: "True", lastTransitionTime: %2$s}
                    - {type: Ready, status: "True", lastTransitionTime: %2$s}
                """, address, now, containers));
    }
}
