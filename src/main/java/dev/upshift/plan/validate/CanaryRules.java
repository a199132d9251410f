package dev.upshift.plan.validate;

import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks that a managed node group's canary is complete, tests what the update installs, and runs by itself. */
record CanaryRules(Plan plan, StepGraph graph, Violations violations) {
    private record Part(String description, Action action) {}

    void check() {
        Set<StepId> claimed = new HashSet<>();
        for (Step step : plan.steps()) {
            if (step.action() instanceof CanaryAction.SetCanaryNodes choice && choice.marked()) {
                List<Step> trial = stepsOf(step);
                trial.forEach(own -> claimed.add(own.id()));
                checkTrial(step, choice, trial);
            }
        }
        plan.steps().stream()
                .filter(step -> needsTrial(step.action()) && !claimed.contains(step.id()))
                .forEach(step -> violations.add(step.id(), "this step", "a canary that it is a part of", "none"));
    }

    /** The steps from the choice of nodes to the removal of their marks. */
    private List<Step> stepsOf(Step first) {
        return plan.brackets().stream()
                .filter(temporary -> temporary.open().equals(first.id()))
                .flatMap(temporary -> graph.step(temporary.close()).stream())
                .findFirst()
                .map(last -> plan.steps().stream()
                        .filter(step -> isAtOrBefore(first, step) && isAtOrBefore(step, last))
                        .toList())
                .orElse(List.of(first));
    }

    private void checkTrial(Step first, CanaryAction.SetCanaryNodes choice, List<Step> trial) {
        String subject = "the canary of node group " + choice.nodegroup();
        CanaryAction.SetTemporaryNodegroup group = trial.stream()
                .flatMap(step -> step.action(CanaryAction.SetTemporaryNodegroup.class).stream())
                .filter(CanaryAction.SetTemporaryNodegroup::present)
                .findFirst()
                .orElse(null);
        if (group == null || !group.like().equals(choice.nodegroup())) {
            violations.add(
                    first.id(),
                    subject,
                    "a temporary copy of that node group",
                    group == null ? "none" : "one of " + group.like());
            return;
        }
        if (plan.origin().nodegroups().stream()
                .anyMatch(existing -> existing.name().equals(group.name()))) {
            violations.add(first.id(), subject, "a name that no node group has", group.name());
        }
        Step previous = first;
        List<Step> found = new ArrayList<>();
        for (Part part : partsOf(choice, group)) {
            Step after = previous;
            Step next = trial.stream()
                    .filter(step -> graph.precedes(after, step)
                            && comparable(step.action()).equals(part.action()))
                    .findFirst()
                    .orElse(null);
            if (next == null) {
                violations.add(after.id(), subject, "a later step that " + part.description(), "none");
                return;
            }
            found.add(next);
            previous = next;
        }
        checkUpdate(subject, group, trial, found);
        checkAlone(subject, trial);
    }

    /** In the order in which they must run. The drains must accept the same losses as the choice of nodes. */
    private static List<Part> partsOf(CanaryAction.SetCanaryNodes choice, CanaryAction.SetTemporaryNodegroup group) {
        String original = choice.nodegroup();
        DrainTarget chosen = new DrainTarget.ChosenForCanary(original);
        return List.of(
                new Part("creates the copy", group),
                new Part("cordons the chosen nodes", new MigrationAction.SetCordon(chosen, true)),
                new Part("taints the other nodes", new CanaryAction.SetCanaryTaints(original, group.name(), true)),
                new Part(
                        "drains the chosen nodes",
                        new MigrationAction.DrainNodes(chosen, choice.losses(), List.of(), false)),
                new Part(
                        "checks which workloads moved",
                        new CanaryAction.ConfirmCanary(original, group.name(), List.of())),
                new Part(
                        "soaks the copy",
                        new Action.Soak(List.of(NodeSet.nodegroup(group.name()).ref()), Duration.ZERO)),
                new Part("uncordons the chosen nodes", new MigrationAction.SetCordon(chosen, false)),
                new Part("accepts the canary", new CanaryAction.PromoteCanary(original, group.name())),
                new Part(
                        "moves the pods back",
                        new MigrationAction.DrainNodes(
                                new DrainTarget.Temporary(group.name()), choice.losses(), List.of(), false)),
                new Part("deletes the copy", group.deletion()));
    }

    /** Without the fields that the planner is free to choose. */
    private static Action comparable(Action action) {
        if (action instanceof MigrationAction.DrainNodes drain) {
            return new MigrationAction.DrainNodes(drain.pool(), drain.losses(), List.of(), drain.completes());
        }
        if (action instanceof CanaryAction.ConfirmCanary confirm) {
            return new CanaryAction.ConfirmCanary(confirm.nodegroup(), confirm.canary(), List.of());
        }
        return action instanceof Action.Soak soak ? new Action.Soak(soak.subjects(), Duration.ZERO) : action;
    }

    private void checkUpdate(
            String subject, CanaryAction.SetTemporaryNodegroup group, List<Step> trial, List<Step> parts) {
        Step first = trial.get(0);
        Goal tried = new Goal.KubeletsAt(NodeSet.nodegroup(group.like()), group.version());
        Step update = plan.stepsOf(first.stage()).stream()
                .filter(step -> graph.precedes(first, step)
                        && Consequences.versionOf(step).equals(Optional.of(tried)))
                .findFirst()
                .orElse(null);
        trial.stream()
                .filter(step -> !step.equals(update))
                .forEach(step -> Consequences.versionOf(step)
                        .ifPresent(other ->
                                violations.add(step.id(), subject, "no other change of version during it", other)));
        if (update == null) {
            violations.add(first.id(), subject, "a later update of the node group to " + group.version(), "none");
        } else if (update.action() instanceof Action.RollNodegroup versionUpdate) {
            if (!versionUpdate.image().equals(group.image())) {
                violations.add(update.id(), subject, "an update to the image that it tried", versionUpdate.image());
            }
            boolean inPlace = parts.stream()
                    .allMatch(part ->
                            takesPodsBack(part.action()) ? graph.precedes(update, part) : graph.precedes(part, update));
            if (!inPlace) {
                violations.add(
                        update.id(),
                        subject,
                        "the update after its acceptance, and before the pods move back",
                        "no such order");
            }
        } else if (!graph.precedes(trial.get(trial.size() - 1), update)) {
            violations.add(update.id(), subject, "its removal before the manual step", "no such order");
        }
    }

    /** A fault that another step causes would be blamed on the canary, and its undo would not remove it. */
    private void checkAlone(String subject, List<Step> trial) {
        Step first = trial.get(0);
        Step last = trial.get(trial.size() - 1);
        plan.stepsOf(first.stage()).stream()
                .filter(other ->
                        !trial.contains(other) && !graph.precedes(other, first) && !graph.precedes(last, other))
                .forEach(other -> violations.add(
                        other.id(), subject, "this step to run before or after it", "that it can run beside it"));
    }

    private boolean isAtOrBefore(Step earlier, Step later) {
        return earlier.id().equals(later.id()) || graph.precedes(earlier, later);
    }

    private static boolean takesPodsBack(Action action) {
        return (action instanceof MigrationAction.DrainNodes drain && drain.pool() instanceof DrainTarget.Temporary)
                || (action instanceof CanaryAction.SetTemporaryNodegroup group && !group.present());
    }

    private static boolean needsTrial(Action action) {
        return action instanceof CanaryAction.SetTemporaryNodegroup
                || (action instanceof MigrationAction.DrainNodes drain
                        && (drain.pool() instanceof DrainTarget.ChosenForCanary
                                || drain.pool() instanceof DrainTarget.Temporary));
    }
}
