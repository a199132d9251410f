package dev.upshift.proof;

import static java.util.stream.Collectors.toCollection;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonBuild;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A plan with one slip in it, of the kind that a planner could make. The slip is carried through: needs are rewired
 * around a dropped step, and verifications ask for what the steps now do, so that no loose end gives it away.
 */
record Mutant(Slip slip, String description, Plan plan) {
    enum Slip {
        STEP_DROPPED,
        EDGE_DROPPED,
        VERSION_CHANGED
    }

    static List<Mutant> allOf(Plan plan) {
        List<Mutant> mutants = new ArrayList<>();
        for (Step step : plan.steps()) {
            mutants.add(of(Slip.STEP_DROPPED, "without " + step.id(), plan, without(plan.steps(), step)));
            for (StepId need : step.needs()) {
                List<StepId> others = step.needs().stream()
                        .filter(other -> !other.equals(need))
                        .toList();
                List<Step> steps = replacing(plan.steps(), copy(step, others, step.action()));
                mutants.add(of(Slip.EDGE_DROPPED, step.id() + " not waiting for " + need, plan, steps));
            }
            for (Action action : neighbours(step.action(), plan.origin())) {
                List<Step> steps = replacing(plan.steps(), copy(step, step.needs(), action));
                mutants.add(of(Slip.VERSION_CHANGED, step.id() + " as " + action, plan, steps));
            }
        }
        return mutants;
    }

    private static Mutant of(Slip slip, String description, Plan plan, List<Step> steps) {
        return new Mutant(
                slip,
                description,
                new Plan(
                        plan.operation(),
                        plan.target(),
                        plan.to(),
                        plan.strategy(),
                        withMatchingGoals(steps, plan.origin()),
                        plan.brackets(),
                        plan.consents(),
                        plan.costs(),
                        plan.findings(),
                        plan.unread(),
                        plan.settings(),
                        plan.origin(),
                        plan.baseline()));
    }

    private static List<Step> without(List<Step> steps, Step dropped) {
        return steps.stream()
                .filter(step -> !step.equals(dropped))
                .map(step -> {
                    List<StepId> needs = step.needs().stream()
                            .flatMap(need -> need.equals(dropped.id()) ? dropped.needs().stream() : Stream.of(need))
                            .distinct()
                            .toList();
                    return copy(step, needs, step.action());
                })
                .toList();
    }

    private static List<Step> replacing(List<Step> steps, Step changed) {
        return steps.stream()
                .map(step -> step.id().equals(changed.id()) ? changed : step)
                .toList();
    }

    private static List<Step> withMatchingGoals(List<Step> steps, Origin origin) {
        List<Step> matched = new ArrayList<>();
        Versions versions = Versions.of(origin);
        for (Step step : steps) {
            versions = versions.after(step.action());
            if (step.action() instanceof Action.Verify verify) {
                matched.add(copy(
                        step,
                        step.needs(),
                        new Action.Verify(
                                verify.goals().stream().map(versions::actual).toList())));
            } else {
                matched.add(step);
            }
        }
        return matched;
    }

    private static List<Action> neighbours(Action action, Origin origin) {
        if (action instanceof Action.UpgradeControlPlane hop) {
            return around(hop.to(), to -> new Action.UpgradeControlPlane(to, hop.force()));
        }
        if (action instanceof Action.RollNodegroup roll) {
            return around(roll.to(), to -> new Action.RollNodegroup(roll.name(), to, roll.image(), roll.force()));
        }
        if (action instanceof Action.RestartWorkload restart) {
            return around(restart.to(), to -> new Action.RestartWorkload(restart.workload(), to));
        }
        if (action instanceof Action.Handoff handoff && handoff.goal() instanceof Goal.KubeletsAt goal) {
            return around(
                    goal.version(),
                    to -> new Action.Handoff(handoff.owner(), new Goal.KubeletsAt(goal.nodes(), to), handoff.edit()));
        }
        if (action instanceof Action.UpdateAddon update) {
            return otherBuilds(
                    origin,
                    update.name(),
                    update.to(),
                    to -> new Action.UpdateAddon(update.name(), to, update.carry()));
        }
        if (action instanceof Action.AdoptAddon adopt) {
            return otherBuilds(
                    origin,
                    adopt.name().addonName(),
                    adopt.to(),
                    to -> new Action.AdoptAddon(
                            adopt.name(), to, adopt.carry(), adopt.loses(), adopt.serviceAccountRoleArn()));
        }
        return List.of();
    }

    private static List<Action> around(KubeVersion version, Function<KubeVersion, Action> action) {
        return List.of(action.apply(version.previous()), action.apply(version.next()));
    }

    /** The builds on either side, and the two extremes. */
    private static List<Action> otherBuilds(
            Origin origin, String addon, Version planned, Function<Version, Action> action) {
        NavigableSet<Version> builds = origin.builds().stream()
                .filter(build -> build.addon().equals(addon))
                .map(AddonBuild::version)
                .collect(toCollection(TreeSet::new));
        return Stream.of(builds.first(), builds.lower(planned), builds.higher(planned), builds.last())
                .filter(build -> build != null && !build.equals(planned))
                .distinct()
                .map(action)
                .toList();
    }

    private static Step copy(Step step, List<StepId> needs, Action action) {
        return new Step(
                step.id(),
                step.stage(),
                needs,
                step.why(),
                step.disrupts(),
                step.estimate(),
                step.endsWayBack(),
                action,
                step.terraformVariables());
    }

    @Override
    public String toString() {
        return description;
    }
}
