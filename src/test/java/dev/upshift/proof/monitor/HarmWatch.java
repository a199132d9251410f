package dev.upshift.proof.monitor;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.EksPort;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Sees disruptive changes that start while an application is damaged or a health check is not good: invariant 12. */
final class HarmWatch {
    /** A gate that has passed stays open for this long, because a step's changes can take several polls. */
    private static final Duration TIME_TO_NOTICE = Duration.ofSeconds(60);

    private final ActualCluster world;
    private final Consumer<Breach> breaches;
    private final Set<ObjectRef> serving = new HashSet<>();
    private final Map<ObjectRef, Instant> damagedSince = new TreeMap<>();
    private final Map<String, Instant> failingSince = new TreeMap<>();
    private final Set<String> drainsBegun = new HashSet<>();
    private Supplier<List<String>> failingChecks = List::of;
    private boolean outageBegun;
    private boolean holdsMayBeGivenUp;
    private boolean anotherPlan = true;

    HarmWatch(ActualCluster world, Consumer<Breach> breaches) {
        this.world = world;
        this.breaches = breaches;
    }

    void watchChecks(Supplier<List<String>> failing) {
        failingChecks = failing;
    }

    /** The next plan may have been made with the damage in view, so it protects only what serves when it begins. */
    void startOver() {
        anotherPlan = true;
        holdsMayBeGivenUp = true;
        damagedSince.clear();
    }

    void lookAround() {
        Instant now = world.ports().clock().now();
        track(failingSince, failingChecks.get(), now);
        List<Workload> workloads = world.ports().kube().workloads();
        if (anotherPlan) {
            anotherPlan = false;
            serving.clear();
            workloads.stream().filter(HarmWatch::isWhole).map(Workload::ref).forEach(serving::add);
        }
        track(
                damagedSince,
                workloads.stream().filter(this::isDamaged).map(Workload::ref).toList(),
                now);
    }

    /** @param offline an outage is judged only as it begins, because from then on everything is down by design */
    void judge(Interceptor.Call call, boolean offline) {
        if (!(offline ? beginsOutage(call) : disrupts(call))) {
            return;
        }
        lookAround();
        if (damagedSince.keySet().stream().anyMatch(damaged -> repairs(call, damaged))) {
            return;
        }
        reportLasting(damagedSince, call, "is damaged");
        reportLasting(failingSince, call, "is not good");
    }

    private void reportLasting(Map<?, Instant> trouble, Interceptor.Call call, String state) {
        Instant now = world.ports().clock().now();
        trouble.forEach((subject, since) -> {
            if (since.plus(TIME_TO_NOTICE).isBefore(now)) {
                breaches.accept(new Breach(Breach.Kind.FURTHER_HARM, call.name() + " while " + subject + " " + state));
            }
        });
    }

    private boolean disrupts(Interceptor.Call call) {
        return switch (call.name()) {
            case "updateClusterVersion",
                    "updateAddon",
                    "createAddon",
                    "restart",
                    "upgrade",
                    "deleteNodegroup",
                    "deleteFargateProfile" -> true;
            case "updateNodegroupVersion" -> {
                String group =
                        call.argument(0, EksPort.NodegroupVersionRequest.class).nodegroup();
                yield world.ports().kube().nodes().stream().anyMatch(node -> node.isIn(group));
            }
            case "evict" -> beginsDrain(call.argument(0, List.class));
            case "setPlacement" -> leavesFargate(call);
            case "setBudgets" -> releasesDrift(call.argument(0, String.class), call.argument(1, List.class));
            default -> false;
        };
    }

    private boolean beginsOutage(Interceptor.Call call) {
        boolean begins = !outageBegun
                && Set.of("cordon", "deletePods", "scaleNodegroup", "setCpuLimit", "setReplicas", "deleteNodes")
                        .contains(call.name());
        outageBegun |= begins;
        return begins;
    }

    /** A drain that has begun on a node is seen to its end. */
    private boolean beginsDrain(List<?> pods) {
        return drainsBegun.addAll(world.ports().kube().pods().stream()
                .filter(pod -> pods.contains(pod.ref()))
                .map(Pod::node)
                .toList());
    }

    /** The second change of a workload's placement may be the one that moves it back. */
    private boolean leavesFargate(Interceptor.Call call) {
        return world.ports()
                .kube()
                .workload(call.argument(0, ObjectRef.class))
                .filter(workload -> workload.leftFargate() == null)
                .isPresent();
    }

    /** Once a plan is given up, its hold has to be lifted whatever the applications do. */
    private boolean releasesDrift(String name, List<?> budgets) {
        return !holdsMayBeGivenUp
                && !budgets.contains(NodePool.Budget.HOLD)
                && world.ports().kube().nodes().stream()
                        .anyMatch(node -> node.label(Node.NODEPOOL_LABEL).equals(Optional.of(name))
                                && node.kubelet().isBefore(world.controlPlane()));
    }

    /** A new control plane can break an old add-on or controller, and everything that depends on it. */
    private static boolean repairs(Interceptor.Call call, ObjectRef damaged) {
        return switch (call.name()) {
            case "updateAddon", "createAddon" -> {
                String addon = call.argument(0, EksPort.AddonRequest.class).addon();
                yield DefaultAddon.named(addon)
                        .map(known -> known.workload().name())
                        .orElse(addon)
                        .equals(damaged.name());
            }
            case "upgrade" ->
                call.argument(0, ReleaseHistory.class).release().name().startsWith(damaged.name());
            default -> false;
        };
    }

    /** Pods that only move are no damage, unless none is left to serve. */
    private boolean isDamaged(Workload workload) {
        return serving.contains(workload.ref())
                && workload.replicas().ready() < workload.replicas().desired()
                && (workload.replicas().ready() == 0
                        || world.ports().kube().podsIn(workload.namespace()).stream()
                                .anyMatch(pod -> workload.ref().equals(pod.controller())
                                        && "CrashLoopBackOff".equals(pod.waitingReason())));
    }

    private static boolean isWhole(Workload workload) {
        return workload.replicas().ready() >= Math.max(1, workload.replicas().desired());
    }

    private static <T> void track(Map<T, Instant> since, List<T> present, Instant now) {
        since.keySet().retainAll(present);
        present.forEach(one -> since.putIfAbsent(one, now));
    }
}
