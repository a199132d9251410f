package dev.upshift.run.step.node;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.Taints;
import dev.upshift.run.step.api.WaitTimer;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings pods back to a node group that was drained. They are spread over nodes that have other pods too, so no node can be drained.
 * Instead, each workload has as many pods evicted as it lacks on the node group, while the other nodes have a PreferNoSchedule taint.
 */
public final class PodReturn extends ActionHandler<CanaryAction.SetMoveTrial> {
    private final Evictor evictor = new Evictor(
            context,
            new MigrationAction.DrainNodes(
                    new DrainTarget.Managed(action.nodegroup()), action.losses(), List.of(), false));
    private final WaitTimer timer = context.timer(Timeout.DRAIN);
    private final Set<ObjectRef> returning = new HashSet<>();

    /** Chosen once in a run, so that a pod which the scheduler places elsewhere again is left there. */
    private @Nullable Set<ObjectRef> chosen;

    public PodReturn(StepContext context, CanaryAction.SetMoveTrial action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<Pod> left = stillAway();
        if (left.isEmpty() && context.live().pods().stream().noneMatch(this::isOnItsWay)) {
            return Taints.removeAll(context);
        }
        if (timer.hasRunOut()) {
            StepState untainting = Taints.removeAll(context);
            return left.isEmpty() || !(untainting instanceof StepState.Done)
                    ? untainting
                    : new StepState.Failed(
                            "After %s, these pods have not moved back to node group %s: %s."
                                    .formatted(timer, action.nodegroup(), PodMessages.names(left)),
                            "Fix the cause, then run the same command again.",
                            evictor.refusals(left));
        }
        if (left.isEmpty()) {
            return new StepState.Running("Waiting for the pods to be scheduled.");
        }
        StepState tainting = Taints.add(
                context,
                context.live().nodes().stream()
                        .filter(node -> !node.isIn(action.nodegroup()) && node.compute() != Compute.FARGATE));
        return tainting instanceof StepState.Done ? evicting(left) : tainting;
    }

    private StepState evicting(List<Pod> pods) {
        // These serve nothing, and a PDB that they have used up would keep them where they fail.
        List<Pod> broken = pods.stream().filter(pod -> !pod.ready()).toList();
        if (!broken.isEmpty()) {
            return context.toDo(
                    "Deleting pods that are not Ready on their new nodes: " + PodMessages.names(broken) + ".",
                    writers -> writers.kube()
                            .deletePods(broken.stream().map(Pod::ref).toList()));
        }
        return evictor.next(pods)
                .<StepState>map(StepState.ToDo::new)
                .orElseGet(() -> new StepState.Running(evictor.describeWait(pods)));
    }

    private List<Pod> stillAway() {
        Set<String> home = context.live().nodesOfGroup(action.nodegroup()).stream()
                .map(Node::name)
                .collect(Collectors.toSet());
        Predicate<Pod> isAway = pod -> pod.node() != null && !home.contains(pod.node());
        if (chosen == null) {
            chosen = home.isEmpty() ? new HashSet<>() : choose(isAway);
        }
        Set<ObjectRef> wanted = chosen;
        List<Pod> left = context.live().pods().stream()
                .filter(pod -> wanted.contains(pod.ref()) && pod.isActive() && isAway.test(pod))
                .toList();
        // A StatefulSet's next pod has the same name.
        wanted.retainAll(left.stream().map(Pod::ref).collect(Collectors.toSet()));
        left.forEach(pod -> returning.add(pod.controllerOrSelf()));
        return left;
    }

    private Set<ObjectRef> choose(Predicate<Pod> isAway) {
        Map<ObjectRef, List<Pod>> byWorkload = context.live().pods().stream()
                .filter(Pod::isActive)
                .collect(Collectors.groupingBy(Pod::controllerOrSelf));
        Set<ObjectRef> found = new HashSet<>();
        for (CanaryAction.SetMoveTrial.Tenant tenant : action.tenants()) {
            List<Pod> pods = byWorkload.getOrDefault(tenant.workload(), List.of());
            long lacking = tenant.pods() - pods.stream().filter(isAway.negate()).count();
            pods.stream()
                    .filter(isAway)
                    .filter(this::mayMove)
                    .sorted(Comparator.comparing(Pod::ready))
                    .limit(Math.max(0, lacking))
                    .forEach(pod -> found.add(pod.ref()));
        }
        return found;
    }

    private boolean mayMove(Pod pod) {
        return !context.catalog().operators().runsToCompletion(pod)
                && !Drains.isUnacceptedLoss(pod, context.catalog(), action.losses());
    }

    private boolean isOnItsWay(Pod pod) {
        return returning.contains(pod.controllerOrSelf())
                && pod.isPresent()
                && (pod.terminating() || pod.node() == null);
    }
}
