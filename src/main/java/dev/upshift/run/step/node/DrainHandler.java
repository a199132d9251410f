package dev.upshift.run.step.node;

import dev.upshift.model.Durations;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drains nodes. Its progress is derived from the nodes' labels and the remaining pods, so any run can resume it. */
public final class DrainHandler extends ActionHandler<MigrationAction.DrainNodes> {
    /** For load balancers to notice that a node is excluded: 30 seconds, unless polls are set otherwise. */
    private static final int POLLS_TO_DEREGISTER = 3;

    public enum Purpose {
        MOVE,
        /** The nodes harm their pods, so the drain does not wait for the applications to recover between nodes. */
        RESCUE
    }

    private final Purpose purpose;
    private final Evictor evictor = new Evictor(context, action);
    private final Optional<CanaryBatches> batches = CanaryBatches.of(context, action, evictor);
    private final Map<String, WaitTimer> whileDeregistering = new HashMap<>();

    /** A deleted node is listed until Karpenter has terminated its instance. */
    private final Set<String> deleted = new HashSet<>();

    private List<Object> progress = List.of();
    private Instant progressedAt = Instant.MIN;
    private int mostNodes;

    public DrainHandler(StepContext context, MigrationAction.DrainNodes action) {
        this(context, action, Purpose.MOVE);
    }

    public DrainHandler(StepContext context, MigrationAction.DrainNodes action, Purpose purpose) {
        super(context, action);
        this.purpose = purpose;
    }

    @Override
    public StepState observe() {
        List<Node> nodes = context.live().nodesOf(action.pool()).stream()
                .filter(node -> !deleted.contains(node.name())
                        && (action.first() == null
                                || node.label(Node.CANARY_MARK).isPresent()))
                .toList();
        if (Cordons.add(context, nodes) instanceof StepState.ToDo cordon) {
            return cordon;
        }
        List<Pod> pods = evictor.podsToMoveFrom(nodes);
        Set<String> occupied = pods.stream().map(Pod::node).collect(Collectors.toSet());
        List<Node> waiting = nodes.stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isEmpty())
                .toList();
        List<Node> begun = nodes.stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isPresent())
                .toList();
        List<Node> deregistered = begun.stream().filter(this::isDeregistered).toList();
        List<Node> draining = begun.stream()
                .filter(node -> occupied.contains(node.name()) || !deregistered.contains(node))
                .toList();
        mostNodes = Math.max(mostNodes, nodes.size());

        Optional<StepState> ofInstances = replaceInstances(
                begun.stream().filter(node -> !draining.contains(node)).toList());
        if (ofInstances.isPresent()) {
            return ofInstances.get();
        }
        boolean mayBeginNext = hasRoomBeside(draining);
        Optional<String> unsettled = mayBeginNext ? unsettled() : Optional.empty();
        if (mayBeginNext && unsettled.isEmpty() && !waiting.isEmpty()) {
            return begin(evictor.firstOf(waiting));
        }
        if (draining.isEmpty()) {
            return unsettled
                    .or(() -> batches.flatMap(CanaryBatches::unsettled))
                    .map(why -> waitingFor(why, waiting.size(), pods))
                    .or(this::retryStrays)
                    .orElseGet(() -> finished(nodes));
        }
        List<Pod> leaving = evictor.podsToMoveFrom(deregistered);
        Function<String, StepState> waitingFor = why -> waitingFor(why, waiting.size() + draining.size(), pods);
        if (leaving.isEmpty()) {
            // This wait has a fixed length.
            progressedAt = context.now();
            return waitingFor.apply("Waiting for load balancers to deregister "
                    + draining.get(0).name() + ".");
        }
        return batches.flatMap(CanaryBatches::unsettled).map(waitingFor).orElseGet(() -> evicting(leaving, waitingFor));
    }

    private StepState evicting(List<Pod> leaving, Function<String, StepState> waitingFor) {
        Optional<Runnable> work = batches.isPresent() ? batches.get().next(leaving) : evictor.next(leaving);
        if (work.isPresent()) {
            return new StepState.ToDo(work.get());
        }
        // Jobs have a timeout of their own.
        if (leaving.stream().anyMatch(evictor::isLeftToFinish)) {
            progressedAt = context.now();
        }
        return waitingFor.apply(evictor.describeWait(leaving));
    }

    private Optional<StepState> retryStrays() {
        return batches.flatMap(CanaryBatches::retry)
                .map(eviction -> StepState.ToDo.whenHealthy(() -> {
                    eviction.run();
                    progressedAt = context.now();
                }));
    }

    private Optional<String> unsettled() {
        return purpose == Purpose.MOVE ? missingInstances().or(evictor::missingReplacements) : Optional.empty();
    }

    /** A rescue may run without a plan, and then has nowhere to record that it has passed. */
    private StepState finished(List<Node> nodes) {
        return nodes.isEmpty() || purpose == Purpose.RESCUE || context.hasPassed() ? StepState.DONE : context.passing();
    }

    /** Once the maintenance window has closed, the run pauses at the next node, so those that are begun must finish first. */
    private boolean hasRoomBeside(List<Node> draining) {
        return draining.isEmpty()
                || (draining.size() < context.inspection().settings().limit(Limit.DRAINS)
                        && context.run().calendar().allows(context.now(), Duration.ZERO));
    }

    private StepState begin(Node node) {
        boolean balanced = node.label(Node.UNBALANCED_LABEL).isEmpty();
        Map<String, String> labels = balanced
                ? Map.of(Node.DRAIN_MARK, "true", Node.UNBALANCED_LABEL, "true")
                : Map.of(Node.DRAIN_MARK, "false");
        return StepState.ToDo.whenHealthy(() -> {
            evictor.requireLossesAllowed(evictor.podsToMoveFrom(List.of(node)).stream()
                    .filter(pod -> !evictor.isLeftToFinish(pod))
                    .toList());
            context.change(
                    "Excluding node " + node.name() + " from load balancers.",
                    writers -> writers.kube().relabel(node.name(), labels, List.of()));
        });
    }

    private boolean isDeregistered(Node node) {
        // Before a rescue, the plan's own drain of the same nodes may have waited already.
        boolean wasDrained = purpose == Purpose.RESCUE
                && context.plan().steps().stream()
                        .anyMatch(step -> step.action() instanceof MigrationAction.DrainNodes drain
                                && drain.pool().equals(action.pool())
                                && context.run().of(step).hasPassed());
        return context.hasPassed()
                || wasDrained
                || whileDeregistering
                        .computeIfAbsent(node.name(), unused -> context.timerOfPolls(POLLS_TO_DEREGISTER))
                        .hasRunOut();
    }

    private StepState waitingFor(String why, int nodesLeft, List<Pod> pods) {
        Instant now = context.now();
        List<Object> reached = List.of(nodesLeft, pods.size());
        if (!reached.equals(progress)) {
            progress = reached;
            progressedAt = now;
        }
        Duration limit = context.inspection().settings().timeout(Timeout.DRAIN);
        long grace = pods.stream()
                .filter(Pod::terminating)
                .mapToLong(pod -> pod.spec().gracePeriodSeconds())
                .max()
                .orElse(0);
        if (now.isBefore(progressedAt.plus(limit).plusSeconds(grace))) {
            return new StepState.Running(
                    why,
                    null,
                    action.pool().isForCanary() ? null : new RunEvent.Replaced(mostNodes - nodesLeft, mostNodes));
        }
        return new StepState.Failed(
                "The drain of %s made no progress for %s, so Upshift stopped it without forcing anything. %s"
                        .formatted(action.pool(), Durations.format(limit), why),
                "Fix the cause, and apply the plan again. Or apply it with --abandon to uncordon the nodes.",
                Stream.concat(evictor.refusals(pods).stream(), Evictor.finalizers(pods).stream())
                        .toList());
    }

    /**
     * In a self-managed node group, a drained instance is terminated at once, because a pod may be waiting for the
     * replacement instance in that zone.
     */
    private Optional<StepState> replaceInstances(List<Node> emptied) {
        if (action.pool() instanceof DrainTarget.Drifted) {
            return emptied.stream().findFirst().map(this::delete);
        }
        if (!(action.pool() instanceof DrainTarget.Outdated pool)) {
            return Optional.empty();
        }
        SelfManagedGroup group = groupOf(pool);
        Map<String, Node> byInstance = new HashMap<>();
        context.live().nodes().forEach(node -> byInstance.put(node.instanceId(), node));
        List<String> old = new ArrayList<>();
        for (SelfManagedGroup.Member instance : group.instances()) {
            Node node = byInstance.get(instance.id());
            if (!instance.isAt(pool.templateVersion())) {
                old.add(instance.id());
            } else if (node != null && !node.kubelet().equals(pool.kubelet())) {
                return Optional.of(new StepState.Failed(
                        "Version %d of the launch template of %s has kubelet %s, not %s."
                                .formatted(pool.templateVersion(), group.ref(), node.kubelet(), pool.kubelet()),
                        "Abandon the plan, set another launch template version in the settings, and plan again."));
            }
        }
        boolean shrinks =
                old.size() == 1 && group.scaling().desired() > group.scaling().min();
        return old.stream()
                .filter(id -> group.launches(pool.templateVersion())
                        && (!byInstance.containsKey(id) || emptied.contains(byInstance.get(id))))
                .findFirst()
                // The instance has no pods, and a Pending pod may be waiting for its replacement, so no gate delays
                // this.
                .map(id -> context.due(
                        "Terminating instance " + id + ".",
                        writers -> writers.autoScaling().terminate(id, shrinks)));
    }

    private StepState delete(Node node) {
        return context.due("Deleting node " + node.name() + ", so that Karpenter terminates it.", writers -> {
            writers.kube().deleteNodes(List.of(node.name()));
            deleted.add(node.name());
        });
    }

    private Optional<String> missingInstances() {
        return action.pool() instanceof DrainTarget.Outdated pool
                ? ScalingGroupHandler.shortage(
                                groupOf(pool),
                                pool.templateVersion(),
                                context.live().nodes())
                        .or(() -> wrongTemplateVersion(pool))
                : Optional.empty();
    }

    private Optional<String> wrongTemplateVersion(DrainTarget.Outdated pool) {
        SelfManagedGroup group = groupOf(pool);
        boolean finished = group.instances().stream().allMatch(instance -> instance.isAt(pool.templateVersion()));
        return finished || group.launches(pool.templateVersion())
                ? Optional.empty()
                : Optional.of(group.ref() + " launches instances from a different launch template version.");
    }

    private SelfManagedGroup groupOf(DrainTarget.Outdated pool) {
        return context.ports()
                .autoScaling()
                .selfManagedGroup(pool.scalingGroup())
                .orElseThrow(() -> StalePlan.missing("Auto Scaling group " + pool.scalingGroup()));
    }
}
