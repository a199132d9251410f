package dev.upshift.run.step;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Phrases;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Move;
import dev.upshift.plan.Step;
import dev.upshift.policy.Drains;
import dev.upshift.policy.Placement;
import dev.upshift.policy.Restarts;
import dev.upshift.policy.Selectors;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes pods off the nodes that a drain has in hand, so that every workload keeps a Ready pod wherever it can. */
final class Evictor {
    private final Workbench bench;
    private final Step step;
    private final Move.DrainNodes action;
    private final Set<ObjectRef> tenants;
    private final Map<ObjectRef, Refusal> refusals = new HashMap<>();
    private @Nullable Placement placement;

    private record Refusal(String why, Instant retryAt) {}

    Evictor(Workbench bench, Step step, Move.DrainNodes action) {
        this.bench = bench;
        this.step = step;
        this.action = action;
        tenants = new TreeSet<>(action.tenants());
    }

    /** Empty while all that can be done has been. */
    Optional<Runnable> next(List<Pod> leaving) {
        Map<ObjectRef, Workload> workloads = bench.world().workloads();
        Map<ObjectRef, Long> serving = servingByController();
        Instant now = bench.ports().clock().now();
        List<Pod> evictable = new ArrayList<>();
        for (Pod pod : leaving.stream().filter(Pod::isActive).toList()) {
            Workload workload = workloads.get(pod.controllerOrSelf());
            if (workload != null && pod.ready() && surges(workload)) {
                // The mark names the pod, so that each is surged once, by whichever run.
                String mark = bench.saved().id() + "/" + pod.name();
                if (!mark.equals(workload.restartMark())
                        && workload.rollout().state() == Workload.RolloutState.FINISHED) {
                    return Optional.of(() -> surge(pod, workload.ref(), mark));
                }
            } else if (mayBeAsked(pod, now) && !isLastOfSeveral(pod, workload, serving)) {
                serving.computeIfPresent(pod.controllerOrSelf(), (unused, count) -> pod.ready() ? count - 1 : count);
                evictable.add(pod);
            }
        }
        return evictable.isEmpty() ? Optional.empty() : Optional.of(() -> evict(evictable));
    }

    private boolean mayBeAsked(Pod pod, Instant now) {
        Refusal last = refusals.get(pod.ref());
        return last == null || !now.isBefore(last.retryAt());
    }

    private static boolean isLastOfSeveral(Pod pod, @Nullable Workload workload, Map<ObjectRef, Long> serving) {
        return pod.ready()
                && workload != null
                && workload.replicas().desired() > 1
                && serving.getOrDefault(workload.ref(), 0L) <= 1;
    }

    private boolean surges(Workload workload) {
        if (placement == null) {
            placement = new Placement(bench.ports().kube().claims());
        }
        return Drains.needsSurge(workload, placement) && Restarts.podsDownAtOnce(workload) == 0;
    }

    private void surge(Pod pod, ObjectRef workload, String mark) {
        requireConsentFor(List.of(pod));
        Instant now = bench.ports().clock().now();
        bench.change(
                step,
                "Starting a second pod of " + workload + ", which has only one.",
                () -> bench.ports().kube().restart(workload, mark, now));
    }

    private void evict(List<Pod> pods) {
        requireConsentFor(pods);
        pods.stream()
                .filter(pod -> pod.ready() && pod.controller() != null && !pod.isControlledBy("Job"))
                .forEach(pod -> tenants.add(pod.controllerOrSelf()));
        Map<ObjectRef, String> refused = bench.ledger()
                .change(
                        step,
                        "Evicting " + Occupants.names(pods) + ".",
                        () -> bench.workloads()
                                .evict(pods.stream().map(Pod::ref).toList()));
        Instant retryAt = bench.ports().clock().now().plus(bench.poll());
        pods.forEach(pod -> refusals.remove(pod.ref()));
        refused.forEach((pod, why) -> refusals.put(pod, new Refusal(why, retryAt)));
    }

    /** Pods come and go between planning and the drain. */
    void requireConsentFor(List<Pod> pods) {
        List<Finding> findings = pods.stream()
                .filter(pod ->
                        pod.isActive() && Drains.isLoss(pod) && !action.losses().contains(pod.controllerOrSelf()))
                .map(pod -> Finding.blocker(pod.controller() == null ? "bare-pod" : "empty-dir")
                        .about(pod.controllerOrSelf())
                        .saying(
                                pod.ref()
                                        + (pod.controller() == null
                                                ? " would not come back."
                                                : " would lose its emptyDir data."),
                                "Move it yourself, or plan again with "
                                        + new Consent(
                                                Consent.Kind.ALLOW_EVICTION,
                                                pod.controllerOrSelf().path()) + "."))
                .toList();
        if (!findings.isEmpty()) {
            throw new UpshiftException(new Problem(
                    Reason.BLOCKED,
                    "The drain of " + action.pool() + " has met pods that the plan has no consent to evict.",
                    "Mend these, then apply the plan again.",
                    findings));
        }
    }

    /** By the pods themselves, since a controller's status trails an eviction. */
    Optional<String> missingReplacements() {
        Map<ObjectRef, Workload> workloads = bench.world().workloads();
        Map<ObjectRef, Long> serving = servingByController();
        List<Pod> unready = bench.world().pods().stream()
                .filter(pod -> pod.isActive() && !pod.ready() && tenants.contains(pod.controllerOrSelf()))
                .toList();
        List<ObjectRef> lacking = tenants.stream()
                .filter(tenant -> workloads.containsKey(tenant)
                        ? serving.getOrDefault(tenant, 0L)
                                < requireNonNull(workloads.get(tenant))
                                        .replicas()
                                        .desired()
                        : unready.stream().anyMatch(pod -> tenant.equals(pod.controller())))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of("Waiting for the pods of " + Phrases.some(lacking) + " to be Ready"
                        + (unready.isEmpty() ? "." : ": " + Occupants.troubles(unready) + "."));
    }

    /** Why these pods are still there, as a sentence. */
    String holdUp(List<Pod> leaving) {
        List<Finding> refused = refusals(leaving);
        if (!refused.isEmpty()) {
            return Phrases.first(refused);
        }
        List<Pod> staying = leaving.stream().filter(Pod::isActive).toList();
        return staying.isEmpty()
                ? "Waiting for pods to end: " + Occupants.names(leaving) + "."
                : "Waiting for another pod to be Ready beside " + Occupants.names(staying) + ".";
    }

    List<Finding> refusals(List<Pod> pods) {
        List<Pod> held = pods.stream()
                .filter(pod -> pod.isActive() && refusals.containsKey(pod.ref()))
                .toList();
        List<DisruptionBudget> budgets =
                held.isEmpty() ? List.of() : bench.ports().kube().budgets();
        return held.stream()
                .map(pod -> {
                    List<ObjectRef> covering = budgets.stream()
                            .filter(budget -> Selectors.covers(budget, pod))
                            .map(DisruptionBudget::ref)
                            .toList();
                    return Finding.blocker("eviction-blocked")
                            .about(covering.size() == 1 ? covering.get(0) : pod.ref())
                            .keyedBy(pod.name())
                            .saying(
                                    pod.ref() + " cannot be evicted"
                                            + (covering.isEmpty() ? "" : " under " + Phrases.some(covering)) + ": "
                                            + requireNonNull(refusals.get(pod.ref()))
                                                    .why(),
                                    covering.size() > 1
                                            ? "Narrow the selectors so that one budget covers the pod."
                                            : "Get the workload's other pods ready, or let its budget allow one more to go.");
                })
                .toList();
    }

    private Map<ObjectRef, Long> servingByController() {
        return bench.world().pods().stream()
                .filter(Pod::isServing)
                .collect(Collectors.groupingBy(Pod::controllerOrSelf, HashMap::new, Collectors.counting()));
    }
}
