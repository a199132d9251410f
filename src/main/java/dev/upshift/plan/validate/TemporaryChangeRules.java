package dev.upshift.plan.validate;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.ChangedSetting;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.TemporaryChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks that every temporary change is made before the steps that need it, and is undone after them. */
record TemporaryChangeRules(Plan plan, StepGraph graph, Violations violations) {

    void check() {
        Map<String, List<Step>> stepsByGroup = new LinkedHashMap<>();
        for (Step step : plan.steps()) {
            groupOf(step)
                    .ifPresent(group -> stepsByGroup
                            .computeIfAbsent(group, unused -> new ArrayList<>())
                            .add(step));
        }
        stepsByGroup.forEach(this::checkOneAtATime);

        Set<StepId> ends = new HashSet<>();
        for (TemporaryChange temporary : plan.brackets()) {
            if (graph.step(temporary.open())
                    .filter(step -> step.action() instanceof TemporaryAction
                            && !(step.action() instanceof Action.SetUpdateConfig))
                    .isPresent()) {
                checkTemporary(temporary);
            } else {
                checkUpdateConfig(temporary, stepsByGroup);
            }
            for (StepId end : List.of(temporary.open(), temporary.close())) {
                if (!ends.add(end)) {
                    violations.add(end, "this step", "to make or undo one temporary change", "several uses");
                }
            }
        }
        for (Step step : plan.steps()) {
            if (step.action() instanceof TemporaryAction change && !ends.contains(step.id())) {
                violations.add(step.id(), change.setting(), "a pair of steps that make and undo the change", "none");
            }
        }
    }

    private void checkTemporary(TemporaryChange temporary) {
        Step open = graph.step(temporary.open()).orElseThrow();
        ChangedSetting subject = ((TemporaryAction) open.action()).setting();
        // A node group that is already empty has the same sizes in both steps.
        boolean endsMayBeAlike = open.action() instanceof Action.ScaleNodegroup;
        Step close = graph.step(temporary.close())
                .filter(step -> step.action() instanceof TemporaryAction undoing
                        && undoing.setting().equals(subject)
                        && (endsMayBeAlike || !undoing.equals(open.action())))
                .orElse(null);
        if (close == null || !graph.precedes(open, close)) {
            violations.add(open.id(), subject, "a later step that undoes this one", temporary.close());
            return;
        }
        for (StepId id : temporary.body()) {
            Step step = graph.step(id).orElse(null);
            if (step == null || !graph.precedes(open, step) || !graph.precedes(step, close)) {
                violations.add(open.id(), subject, id + " between this step and " + close.id(), "that it is not");
            }
        }
    }

    /** EKS runs only one update of a node group at a time, whatever its type. */
    private void checkOneAtATime(String group, List<Step> steps) {
        for (int next = 1; next < steps.size(); next++) {
            Step previous = steps.get(next - 1);
            if (!graph.precedes(previous, steps.get(next))) {
                violations.add(
                        steps.get(next).id(),
                        NodeSet.nodegroup(group),
                        "one change at a time",
                        "no order between this and " + previous.id());
            }
        }
    }

    private void checkUpdateConfig(TemporaryChange temporary, Map<String, List<Step>> stepsByGroup) {
        Optional<Action.SetUpdateConfig> opening = configChange(temporary.open());
        Optional<Action.SetUpdateConfig> closing = configChange(temporary.close());
        if (opening.isEmpty() || closing.isEmpty()) {
            StepId end = opening.isEmpty() ? temporary.open() : temporary.close();
            violations.add(
                    end, "the temporary change's step " + end, "a step that sets an update configuration", "none");
            return;
        }
        String group = opening.get().nodegroup();
        checkRestores(temporary.close(), group, closing.get());

        List<StepId> ofGroup = stepsByGroup.getOrDefault(group, List.of()).stream()
                .map(Step::id)
                .toList();
        int open = ofGroup.indexOf(temporary.open());
        int close = ofGroup.indexOf(temporary.close());
        List<StepId> between = open < close ? ofGroup.subList(open + 1, close) : List.of();
        boolean onlyRolls = between.stream().allMatch(id -> configChange(id).isEmpty());
        if (between.isEmpty() || !onlyRolls || !Set.copyOf(between).equals(Set.copyOf(temporary.body()))) {
            violations.add(
                    temporary.open(),
                    NodeSet.nodegroup(group),
                    "the node group updates " + temporary.body() + " between this step and " + temporary.close(),
                    between);
        }
    }

    private void checkRestores(StepId close, String group, Action.SetUpdateConfig closing) {
        Optional<UpdateConfig> original = plan.origin().nodegroups().stream()
                .filter(candidate -> candidate.name().equals(group))
                .map(Origin.Group::updateConfig)
                .findFirst();
        if (!original.equals(Optional.of(closing.to()))) {
            violations.add(
                    close,
                    NodeSet.nodegroup(group),
                    "a step that restores "
                            + original.map(UpdateConfig::toString)
                                    .orElse("an update configuration that the plan recorded"),
                    closing.to());
        }
    }

    private Optional<Action.SetUpdateConfig> configChange(StepId id) {
        return graph.step(id)
                .map(Step::action)
                .filter(Action.SetUpdateConfig.class::isInstance)
                .map(Action.SetUpdateConfig.class::cast);
    }

    private static Optional<String> groupOf(Step step) {
        if (step.action() instanceof Action.SetUpdateConfig change) {
            return Optional.of(change.nodegroup());
        }
        return Write.of(step, Goal.KubeletsAt.class)
                .map(Goal.KubeletsAt::nodes)
                .filter(nodes -> nodes.compute() == Compute.MANAGED)
                .map(NodeSet::name)
                .or(() -> step.deletes()
                        .filter(gone ->
                                gone.equals(NodeSet.nodegroup(gone.name()).ref()))
                        .map(ObjectRef::name));
    }
}
