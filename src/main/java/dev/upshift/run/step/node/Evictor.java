package dev.upshift.run.step.node;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Consent;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.policy.scheduling.Restarts;
import dev.upshift.policy.scheduling.Selectors;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Evicts pods from the nodes that are being drained, so that every workload keeps a Ready pod wherever possible. */
final class Evictor {
    private final StepContext context;
    private final MigrationAction.DrainNodes action;
    private final Set<ObjectRef> owners;
    private final Map<ObjectRef, Refusal> refusals = new HashMap<>();
    private final Set<ObjectRef> surged = new HashSet<>();
    private final WaitTimer forJobs;
    private @Nullable Placement placement;

    private record Refusal(String why, Instant retryAt) {}

    Evictor(StepContext context, MigrationAction.DrainNodes action) {
        this.context = context;
        this.action = action;
        owners = new TreeSet<>(action.tenants());
        forJobs = context.timer(Timeout.JOBS);
    }

    /**
     * The node to drain next. Those with a database's primary go after the others, whose replicas are then ready to take
     * over. Those with running Jobs go last, which gives the Jobs the most time.
     */
    Node firstOf(List<Node> waiting) {
        OperatedPods operated = operated();
        Map<String, Integer> ranks = new HashMap<>();
        for (Pod pod : context.live().podsToDrainFrom(waiting)) {
            int rank = operated.canSwitchOver(pod) ? 1 : 0;
            ranks.merge(requireNonNull(pod.node()), isLeftToFinish(pod) ? 2 : rank, Math::max);
        }
        return Collections.min(waiting, Comparator.comparing(node -> ranks.getOrDefault(node.name(), 0)));
    }

    /** The pods that this drain has to move off these nodes. The drains of a canary leave the pods that they must not move. */
    List<Pod> podsToMoveFrom(List<Node> nodes) {
        List<Pod> pods = context.live().podsToDrainFrom(nodes);
        if (action.pool() instanceof DrainTarget.ChosenForCanary) {
            CanaryPlacement canary = new CanaryPlacement(placement(), context.catalog(), action.losses());
            Map<String, Node> byName = nodes.stream().collect(Collectors.toMap(Node::name, node -> node));
            return pods.stream()
                    .filter(pod -> !runsToCompletion(pod)
                            && canary.obstacleOf(pod, requireNonNull(byName.get(pod.node())))
                                    .isEmpty())
                    .toList();
        }
        return action.pool() instanceof DrainTarget.Temporary
                ? pods.stream()
                        .filter(pod -> pod.terminating()
                                || isLeftToFinish(pod)
                                || !Drains.isUnacceptedLoss(pod, context.catalog(), action.losses()))
                        .toList()
                : pods;
    }

    /** No Job starts on a cordoned node, so one timeout serves all the nodes of the drain. */
    boolean isLeftToFinish(Pod pod) {
        return !forJobs.hasRunOut() && pod.isActive() && pod.phase() == Pod.Phase.RUNNING && runsToCompletion(pod);
    }

    /** Returns the next eviction or restart, or empty if there is nothing to do but wait. */
    Optional<Runnable> next(List<Pod> leaving) {
        return next(leaving, Integer.MAX_VALUE);
    }

    /** As {@link #next(List)}, but evicts only the first so many of the pods that can go. */
    Optional<Runnable> next(List<Pod> leaving, int most) {
        Map<ObjectRef, Workload> workloads = context.live().workloads();
        Map<ObjectRef, Long> serving = countByWorkload(Pod::isServing);
        Map<ObjectRef, Long> present = countByWorkload(Pod::isPresent);
        OperatedPods operated = operated();
        Instant now = context.now();
        List<Pod> evictable = new ArrayList<>();
        for (Pod pod : toEvict(leaving, operated)) {
            if (evictable.size() == most) {
                break;
            }
            Workload workload = workloads.get(pod.controllerOrSelf());
            // The mark names the pod, so that each is surged once, by whichever run.
            String mark = context.saved().id() + "/" + pod.name();
            if (workload != null && pod.ready() && surges(workload) && !wasUndone(pod, workload, mark)) {
                if (!mark.equals(workload.restartMark())
                        && workload.rollout().state() == Workload.RolloutState.FINISHED) {
                    return Optional.of(() -> surge(pod, workload.ref(), mark));
                }
                continue;
            }
            if (mayBeAsked(pod, now) && !isLastOfSeveral(pod, serving, present)) {
                serving.computeIfPresent(pod.workload(), (unused, count) -> pod.ready() ? count - 1 : count);
                evictable.add(pod);
            }
        }
        return evictable.isEmpty() ? Optional.empty() : Optional.of(() -> evict(evictable));
    }

    /**
     * A primary is left to its operator. If all its replicas are on cordoned nodes, one of them goes in its place, even
     * from a node whose turn has not come: two databases can each have their primary where the other has its replica.
     */
    private List<Pod> toEvict(List<Pod> leaving, OperatedPods operated) {
        Set<String> cordoned = context.live().nodes().stream()
                .filter(Node::cordoned)
                .map(Node::name)
                .collect(Collectors.toSet());
        return leaving.stream()
                .filter(pod -> pod.isActive() && !isLeftToFinish(pod))
                .flatMap(pod -> pod.ready() && operated.canSwitchOver(pod)
                        ? operated.replicaToMove(pod, cordoned).filter(this::isInPool).stream()
                        : Stream.of(pod))
                .distinct()
                .toList();
    }

    /** A custom controller's own object is not read, so its pods are counted. */
    private boolean isLastOfSeveral(Pod pod, Map<ObjectRef, Long> serving, Map<ObjectRef, Long> present) {
        Workload workload = context.live().workloads().get(pod.workload());
        long wanted = workload == null
                ? present.getOrDefault(pod.workload(), 0L)
                : workload.replicas().desired();
        return pod.ready() && wanted > 1 && serving.getOrDefault(pod.workload(), 0L) <= 1 && !runsToCompletion(pod);
    }

    private boolean runsToCompletion(Pod pod) {
        return context.catalog().operators().runsToCompletion(pod);
    }

    private boolean isInPool(Pod pod) {
        return context.live().nodesOf(action.pool()).stream()
                .anyMatch(node -> node.name().equals(pod.node()));
    }

    /** Something wrote the pod template again. A second restart would fare no better, so the pod is evicted. */
    private boolean wasUndone(Pod pod, Workload workload, String mark) {
        return surged.contains(pod.ref()) && !mark.equals(workload.restartMark());
    }

    private OperatedPods operated() {
        return new OperatedPods(context.catalog().operators(), context.live().pods());
    }

    private boolean mayBeAsked(Pod pod, Instant now) {
        Refusal last = refusals.get(pod.ref());
        return last == null || !now.isBefore(last.retryAt());
    }

    private boolean surges(Workload workload) {
        return Drains.needsSurge(workload, placement()) && Restarts.podsDownAtOnce(workload) == 0;
    }

    private Placement placement() {
        if (placement == null) {
            placement = new Placement(context.kube().claims());
        }
        return placement;
    }

    private void surge(Pod pod, ObjectRef workload, String mark) {
        requireLossesAllowed(List.of(pod));
        Instant now = context.now();
        context.change(
                "Starting a second pod of " + workload + ", which has only one replica.",
                writers -> writers.kube().restart(workload, mark, now));
        surged.add(pod.ref());
    }

    private void evict(List<Pod> pods) {
        requireLossesAllowed(pods);
        pods.stream()
                .filter(pod -> pod.ready() && pod.controller() != null && !runsToCompletion(pod))
                .forEach(pod -> owners.add(pod.controllerOrSelf()));
        Map<ObjectRef, String> refused = context.changeAndGet(
                "Evicting " + PodMessages.names(pods) + ".",
                writers -> writers.kube().evict(pods.stream().map(Pod::ref).toList()));
        Instant retryAt = context.now().plus(context.run().poll());
        pods.forEach(pod -> refusals.remove(pod.ref()));
        refused.forEach((pod, why) -> refusals.put(pod, new Refusal(why, retryAt)));
    }

    /** Checked again here, because pods come and go between planning and the drain. */
    void requireLossesAllowed(List<Pod> pods) {
        List<Finding> findings = pods.stream()
                .filter(pod -> pod.isActive() && Drains.isUnacceptedLoss(pod, context.catalog(), action.losses()))
                .map(pod -> Finding.blocker(pod.controller() == null ? RuleId.BARE_POD : RuleId.EMPTY_DIR)
                        .about(pod.workload())
                        .saying(
                                pod.ref()
                                        + (pod.controller() == null
                                                ? " has no controller, so it would not be recreated."
                                                : " would lose its emptyDir data."),
                                "Move it yourself, or plan again with "
                                        + new Consent(
                                                Consent.Kind.ALLOW_EVICTION,
                                                pod.workload().path()) + "."))
                .toList();
        Findings.requireNoBlockers(
                findings,
                "The drain of " + action.pool() + " found pods that Upshift may evict only with an explicit flag.",
                "Fix these, then apply the plan again.");
    }

    /** Counts the pods themselves, because a controller's status lags behind an eviction. */
    Optional<String> missingReplacements() {
        Map<ObjectRef, Workload> workloads = context.live().workloads();
        Map<ObjectRef, Long> serving = countByWorkload(Pod::isServing);
        List<Pod> unready = context.live().pods().stream()
                .filter(pod -> pod.isUnready() && owners.contains(pod.controllerOrSelf()))
                .toList();
        List<ObjectRef> lacking = owners.stream()
                .filter(owner -> workloads.containsKey(owner)
                        ? serving.getOrDefault(owner, 0L)
                                < requireNonNull(workloads.get(owner))
                                        .replicas()
                                        .desired()
                        : unready.stream().anyMatch(pod -> owner.equals(pod.controller())))
                .filter(owner -> !isIgnored(owner))
                .toList();
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of("Waiting for the pods of " + Words.some(lacking) + " to be Ready"
                        + (unready.isEmpty() ? "." : ": " + PodMessages.troubles(unready) + "."));
    }

    /** The ignores that let a gate pass an unhealthy workload also end the wait for it. */
    boolean isIgnored(ObjectRef owner) {
        RuleId rule = context.live().workloads().containsKey(owner) ? RuleId.WORKLOAD_UNHEALTHY : RuleId.POD_UNHEALTHY;
        Finding lack = Finding.blocker(rule)
                .about(owner)
                .saying(owner + " does not have enough Ready pods.", "Read its pods' events and logs.");
        return context.inspection().withIgnores(List.of(lack)).stream().noneMatch(Finding::blocks);
    }

    static List<Finding> finalizers(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> pod.terminating() && pod.spec().has(PodSpec.Mark.HELD_BY_FINALIZER))
                .map(pod -> Finding.blocker(RuleId.POD_HELD_BY_FINALIZER)
                        .about(pod.ref())
                        .saying(
                                pod.ref() + " has stopped, but a finalizer keeps it from being deleted.",
                                "Start the controller that owns the finalizer, or remove the finalizer if that controller no longer exists. To see the finalizer, run: kubectl get pod -n %s %s -o jsonpath='{.metadata.finalizers}'"
                                        .formatted(pod.namespace(), pod.name())))
                .toList();
    }

    /** Why these pods are still there, as a sentence. */
    String describeWait(List<Pod> leaving) {
        List<Finding> refused = refusals(leaving);
        if (!refused.isEmpty()) {
            return Words.first(refused);
        }
        List<Pod> staying = leaving.stream().filter(Pod::isActive).toList();
        List<Finding> held = finalizers(leaving);
        if (staying.isEmpty() && !held.isEmpty()) {
            return Words.first(held);
        }
        List<Pod> working = staying.stream().filter(this::isLeftToFinish).toList();
        if (!working.isEmpty()) {
            return "Waiting up to " + forJobs + " (timeouts.jobs) for pods to finish their work: "
                    + PodMessages.names(working) + ".";
        }
        List<Pod> primaries = staying.stream().filter(operated()::canSwitchOver).toList();
        if (!primaries.isEmpty()) {
            return "Waiting for the operator to switch over from " + PodMessages.names(primaries)
                    + ", which needs a Ready replica on a schedulable node.";
        }
        return staying.isEmpty()
                ? "Waiting for pods to terminate: " + PodMessages.names(leaving) + "."
                : "Waiting for another replica to be Ready before evicting " + PodMessages.names(staying) + ".";
    }

    List<Finding> refusals(List<Pod> pods) {
        List<Pod> held = pods.stream()
                .filter(pod -> pod.isActive() && refusals.containsKey(pod.ref()))
                .toList();
        List<DisruptionBudget> budgets =
                held.isEmpty() ? List.of() : context.kube().pdbs();
        return held.stream()
                .map(pod -> {
                    List<ObjectRef> covering = budgets.stream()
                            .filter(budget -> Selectors.covers(budget, pod))
                            .map(DisruptionBudget::ref)
                            .toList();
                    String under = covering.isEmpty() ? "" : " under " + Words.some(covering);
                    String why = requireNonNull(refusals.get(pod.ref())).why();
                    return Finding.blocker(RuleId.EVICTION_BLOCKED)
                            .about(covering.size() == 1 ? covering.get(0) : pod.ref())
                            .keyedBy(pod.name())
                            .saying(pod.ref() + " cannot be evicted" + under + ": " + why, fixFor(pod, covering));
                })
                .toList();
    }

    private String fixFor(Pod pod, List<ObjectRef> covering) {
        if (covering.size() > 1) {
            return "Narrow the selectors so that one PDB covers the pod.";
        }
        String otherwise = covering.isEmpty()
                ? "Fix the problem that the eviction error describes."
                : "Make the workload's other pods Ready, or change its PodDisruptionBudget "
                        + "(PDB) to allow one more disruption.";
        return context.catalog()
                .operators()
                .of(pod)
                .map(operator -> operator.how() + " Read the operator's logs if that does not happen.")
                .orElse(otherwise);
    }

    private Map<ObjectRef, Long> countByWorkload(Predicate<Pod> which) {
        return context.live().pods().stream()
                .filter(which)
                .collect(Collectors.groupingBy(Pod::workload, HashMap::new, Collectors.counting()));
    }
}
