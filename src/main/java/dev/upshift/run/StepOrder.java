package dev.upshift.run;

import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.RestoreTraits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reorders the steps of a stage when the cluster's state, or a plan from an older release, requires it. */
final class StepOrder {
    private StepOrder() {}

    /**
     * An offline plan of release 0.1.0 enforces webhooks before it starts autoscalers and NodePools, on whose nodes the
     * webhooks' pods may run. This starts them as soon as the node groups are back, as newer plans do.
     */
    static List<Step> withAutoscalersFirst(List<Step> steps, Plan plan) {
        Set<StepId> enforcing =
                idsOf(steps, step -> step.action() instanceof Action.SetFailurePolicy policy && policy.failsClosed());
        Set<StepId> restarting = idsOf(
                steps,
                step -> plan.openedBy(step).isEmpty()
                        && RestoreTraits.belongsToAnOutage(step.action())
                        && !enforcing.contains(step.id()));
        Set<StepId> late = idsOf(
                steps,
                step -> restarting.contains(step.id()) && !Collections.disjoint(step.ancestorsAmong(steps), enforcing));
        if (late.isEmpty()) {
            return steps;
        }
        List<Step> reordered = new ArrayList<>();
        for (Step step : steps) {
            Set<StepId> needs = step.ancestorsAmong(steps);
            if (late.contains(step.id())) {
                needs.retainAll(restarting);
            } else if (enforcing.contains(step.id())) {
                needs.addAll(late);
            }
            reordered.add(step.needing(List.copyOf(needs)));
        }
        return reordered;
    }

    /**
     * Adds the restores of another plan's changes that the stage has not taken over by its end. A hold on drift is
     * lifted earlier, where the stage waits for that NodePool's nodes.
     */
    static List<Step> withInherited(List<Step> steps, List<Step> restores) {
        List<Step> all = new ArrayList<>(steps);
        for (Step restore : restores) {
            Step waiting = restore.action() instanceof ControllerChange.SetDriftHold hold
                    ? firstToNeedDrift(all, hold.nodePool())
                    : null;
            if (waiting == null) {
                all.add(restore.needing(
                        Stream.concat(restore.needs().stream(), steps.stream().map(Step::id))
                                .toList()));
            } else {
                int index = all.indexOf(waiting);
                all.set(index, waiting.needing(List.of(restore.id())));
                all.add(index, restore.needing(waiting.needs()));
            }
        }
        return all;
    }

    private static @Nullable Step firstToNeedDrift(List<Step> steps, String nodePool) {
        return steps.stream()
                .filter(step -> step.action().aim().orElse(null) instanceof Goal.KubeletsAt goal
                        && goal.nodes().equals(NodeSet.karpenterPool(nodePool)))
                .findFirst()
                .orElse(null);
    }

    private static Set<StepId> idsOf(List<Step> steps, Predicate<Step> which) {
        return steps.stream().filter(which).map(Step::id).collect(Collectors.toSet());
    }
}
