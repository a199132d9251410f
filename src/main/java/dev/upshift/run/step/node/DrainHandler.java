package dev.upshift.run.step.node;

import dev.upshift.model.Durations;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.journal.Event;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drains nodes. Its progress is derived from the nodes' labels and the remaining pods, so any run can resume it. */
public final class DrainHandler extends AbstractHandler {
    /** For load balancers to notice that a node is excluded: 30 seconds, unless polls are set otherwise. */
    private static final int POLLS_TO_DEREGISTER = 3;

    private final MigrationAction.DrainNodes action;
    private final Evictor evictor;
    private final Map<String, WaitTimer> whileDeregistering = new HashMap<>();
    private List<Object> progress = List.of();
    private Instant progressedAt = Instant.MIN;
    private int mostNodes;

    public DrainHandler(StepContext context, Step step, MigrationAction.DrainNodes action) {
        super(context, step);
        this.action = action;
        evictor = new Evictor(context, step, action);
    }

    @Override
    public StepState observe() {
        List<Node> nodes = context.live().nodesOf(action.pool());
        CordonHandler cordons = new CordonHandler(context, step, new MigrationAction.SetCordon(action.pool(), true));
        if (cordons.observe() instanceof StepState.ToDo) {
            return toDo(cordons::advance);
        }
        List<Pod> pods = context.live().tenantsOf(nodes);
        Set<String> occupied = pods.stream().map(Pod::node).collect(Collectors.toSet());
        List<Node> waiting = nodes.stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isEmpty())
                .toList();
        List<Node> begun = nodes.stream()
                .filter(node -> node.label(Node.DRAIN_MARK).isPresent())
                .toList();
        List<Node> unbalanced = begun.stream().filter(this::isDeregistered).toList();
        List<Node> inHand = begun.stream()
                .filter(node -> occupied.contains(node.name()) || !unbalanced.contains(node))
                .toList();
        mostNodes = Math.max(mostNodes, nodes.size());

        Optional<StepState> ofInstances = tendInstances(
                begun.stream().filter(node -> !inHand.contains(node)).toList());
        if (ofInstances.isPresent()) {
            return ofInstances.get();
        }
        boolean mayBeginNext = inHand.size() < context.inspection().settings().limit(Limit.DRAINS);
        Optional<String> unsettled =
                mayBeginNext ? missingInstances().or(evictor::missingReplacements) : Optional.empty();
        if (mayBeginNext && unsettled.isEmpty() && !waiting.isEmpty()) {
            return begin(evictor.firstOf(waiting));
        }
        if (inHand.isEmpty()) {
            return unsettled
                    .map(why -> waitingFor(why, waiting.size(), pods))
                    .orElseGet(() -> nodes.isEmpty() || context.hasPassed(step)
                            ? StepState.DONE
                            : due(() -> context.pass(step)));
        }
        List<Pod> leaving = context.live().tenantsOf(unbalanced);
        Optional<Runnable> work = evictor.next(leaving);
        if (work.isPresent()) {
            return toDo(work.get());
        }
        String why = leaving.isEmpty()
                ? "Waiting for load balancers to deregister " + inHand.get(0).name() + "."
                : evictor.holdUp(leaving);
        if (leaving.stream().anyMatch(evictor::isLeftToFinish)) {
            // Jobs have a timeout of their own.
            progressedAt = context.ports().clock().now();
        }
        return waitingFor(why, waiting.size() + inHand.size(), pods);
    }

    private StepState begin(Node node) {
        boolean balanced = node.label(Node.UNBALANCED_LABEL).isEmpty();
        Map<String, String> labels = balanced
                ? Map.of(Node.DRAIN_MARK, "true", Node.UNBALANCED_LABEL, "true")
                : Map.of(Node.DRAIN_MARK, "false");
        return toDo(() -> {
            evictor.requireConsentFor(context.live().tenantsOf(List.of(node)).stream()
                    .filter(pod -> !evictor.isLeftToFinish(pod))
                    .toList());
            context.change(
                    step,
                    "Excluding node " + node.name() + " from load balancers.",
                    () -> context.workloads().relabel(node.name(), labels, List.of()));
        });
    }

    private boolean isDeregistered(Node node) {
        return context.hasPassed(step)
                || whileDeregistering
                        .computeIfAbsent(
                                node.name(),
                                unused -> context.timer(context.poll().multipliedBy(POLLS_TO_DEREGISTER)))
                        .hasRunOut();
    }

    private StepState waitingFor(String why, int nodesLeft, List<Pod> pods) {
        Instant now = context.ports().clock().now();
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
            return new StepState.Running(why, null, new Event.Replaced(mostNodes - nodesLeft, mostNodes));
        }
        return new StepState.Failed(new Problem(
                Reason.STEP_FAILED,
                "The drain of %s made no progress for %s, so Upshift stopped it without forcing anything. %s"
                        .formatted(action.pool(), Durations.format(limit), why),
                "Fix the cause, and apply the plan again. Or apply it with --abandon to uncordon the nodes.",
                Stream.concat(evictor.refusals(pods).stream(), Evictor.finalizers(pods).stream())
                        .toList()));
    }

    /**
     * In a self-managed node group, a drained instance is terminated at once, because a pod may be waiting for the
     * replacement instance in that zone.
     */
    private Optional<StepState> tendInstances(List<Node> emptied) {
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
                .map(id -> due(() -> context.change(
                        step,
                        "Terminating instance " + id + ".",
                        () -> context.compute().terminate(id, shrinks))));
    }

    private Optional<String> missingInstances() {
        return action.pool() instanceof DrainTarget.Outdated pool
                ? ScalingGroupHandler.shortage(
                                groupOf(pool),
                                pool.templateVersion(),
                                context.live().nodes())
                        .or(() -> notYetWidened(pool))
                : Optional.empty();
    }

    private Optional<String> notYetWidened(DrainTarget.Outdated pool) {
        SelfManagedGroup group = groupOf(pool);
        boolean finished = group.instances().stream().allMatch(instance -> instance.isAt(pool.templateVersion()));
        return Optional.of(group.ref() + " launches instances from a different launch template version.")
                .filter(unused -> !finished && !group.launches(pool.templateVersion()));
    }

    private SelfManagedGroup groupOf(DrainTarget.Outdated pool) {
        return context.compute()
                .selfManagedGroup(pool.scalingGroup())
                .orElseThrow(() ->
                        StalePlan.because(List.of("Auto Scaling group " + pool.scalingGroup() + " no longer exists.")));
    }
}
