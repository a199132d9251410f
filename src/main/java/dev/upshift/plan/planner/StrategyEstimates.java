package dev.upshift.plan.planner;

import dev.upshift.model.Finding;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.CanarySize;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.Step;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.policy.network.ExtraNodes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Estimates the node replacements, extra instances and duration of a draft plan. */
final class StrategyEstimates {
    private StrategyEstimates() {}

    static StrategyEstimate of(Strategy strategy, Draft draft) {
        ClusterIndex index = draft.index();
        RunSettings settings = index.settings().run();
        List<Step> steps = draft.steps();
        Map<NodeSet, NodeSet> predecessors = new HashMap<>();
        for (Step step : steps) {
            if (step.action() instanceof MigrationAction.CreateNodegroup creation) {
                predecessors.put(NodeSet.nodegroup(creation.name()), NodeSet.nodegroup(creation.like()));
            }
        }
        Map<NodeSet, Long> moves = steps.stream()
                .flatMap(step -> nodesReplacedBy(step.action()).stream())
                .map(set -> predecessors.getOrDefault(set, set))
                .collect(Collectors.groupingBy(set -> set, Collectors.counting()));
        int replacements = index.nodes().stream()
                .mapToInt(nodes ->
                        nodes.size() * moves.getOrDefault(nodes.set(), 0L).intValue())
                .sum();
        Map<NodeSet, CanarySize> canaries = new HashMap<>();
        Set<NodeSet> updatedByUpshift = new HashSet<>();
        for (Step step : steps) {
            if (step.action() instanceof CanaryAction.SetCanaryNodes canary) {
                NodeSet set = NodeSet.nodegroup(canary.nodegroup());
                canaries.put(predecessors.getOrDefault(set, set), canary.size());
            } else if (step.action() instanceof Action.RollNodegroup update) {
                NodeSet set = NodeSet.nodegroup(update.name());
                updatedByUpshift.add(predecessors.getOrDefault(set, set));
            }
        }
        List<ExtraNodes> extras = new ArrayList<>();
        for (IndexedNodes nodes : index.nodes()) {
            Nodegroup group = nodes.group();
            if (group != null && moves.containsKey(nodes.set())) {
                int canary = canaries.getOrDefault(nodes.set(), CanarySize.NONE).of(nodes.size());
                extras.add(new ExtraNodes(group, index.surgeOf(group), canary, updatedByUpshift.contains(nodes.set())));
            }
        }
        int peak = peakOf(extras, settings);
        String obstacle =
                draft.blockers().stream().map(Finding::summary).findFirst().orElse(null);
        if (strategy == Strategy.OFFLINE) {
            int everyNodeOnce =
                    index.nodes().stream().mapToInt(IndexedNodes::size).sum();
            return new StrategyEstimate(strategy, everyNodeOnce, 0, Schedule.time(steps, settings), obstacle);
        }
        return new StrategyEstimate(strategy, replacements, peak, Schedule.time(steps, settings), obstacle);
    }

    /** A node group with a canary is updated by itself. */
    private static int peakOf(List<ExtraNodes> updates, RunSettings settings) {
        int together = updates.stream()
                .filter(extra -> extra.canary() == 0)
                .map(ExtraNodes::atPeak)
                .sorted(Comparator.reverseOrder())
                .limit(settings.limit(Limit.NODEGROUPS))
                .reduce(0, Integer::sum);
        return updates.stream().map(ExtraNodes::atPeak).reduce(together, Math::max);
    }

    private static Optional<NodeSet> nodesReplacedBy(Action action) {
        if (action instanceof MigrationAction.CreateNodegroup creation) {
            return Optional.of(NodeSet.nodegroup(creation.name()));
        }
        return action.aim()
                .flatMap(goal ->
                        goal instanceof Goal.KubeletsAt kubelets ? Optional.of(kubelets.nodes()) : Optional.empty());
    }
}
