package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Lays out one stage as a series of phases. The chains of a phase are independent of each other, and each waits for the
 * last steps of the previous phase. So no step lists a dependency that another of its dependencies implies.
 */
public final class StageDraft {
    private final String name;
    private final RunSettings settings;
    private final List<Step> earlier;
    private final List<Step> steps = new ArrayList<>();
    private final List<TemporaryChange> brackets = new ArrayList<>();
    private List<StepId> ends;

    /** Begins with the hooks that open a stage. */
    StageDraft(String name, List<Step> earlier, List<StepId> after, RunSettings settings) {
        this.earlier = earlier;
        this.name = name;
        this.settings = settings;
        ends = after;
        runHooks(Hook.Moment.BEFORE_STAGE, "The settings run this hook before each stage.");
    }

    public void then(List<TaskChain> phase) {
        List<StepId> phaseEnds = phase.stream()
                .filter(chain -> !chain.tasks().isEmpty())
                .map(this::place)
                .toList();
        if (!phaseEnds.isEmpty()) {
            ends = phaseEnds;
        }
    }

    /** Adds the chains so that they run one after another. */
    public void inTurn(List<TaskChain> chains) {
        chains.forEach(chain -> then(List.of(chain)));
    }

    /**
     * Makes the temporary changes in parallel, lays out the body, and undoes them. The changes are made only if at
     * least one step of the body that matches {@code needsThem} is still unfinished.
     */
    public void during(List<TemporaryChangeDraft> changes, Predicate<Action> needsThem, Runnable body) {
        then(changes.stream().map(change -> TaskChain.of(change.open())).toList());
        int start = steps.size();
        body.run();
        List<StepId> inside = steps.subList(start, steps.size()).stream()
                .filter(step -> needsThem.test(step.action()))
                .map(Step::id)
                .toList();
        then(changes.stream().map(change -> TaskChain.of(change.close())).toList());
        changes.forEach(change -> brackets.add(new TemporaryChange(idOf(change.open()), inside, idOf(change.close()))));
    }

    /** Adds the verification and the hooks that close a stage. */
    public void end(KubeVersion version, List<Goal> nodes, List<Goal> addons) {
        List<Goal> goals = new ArrayList<>(List.of(new Goal.ControlPlaneAt(version)));
        goals.addAll(nodes);
        goals.addAll(addons);
        end(version, goals);
    }

    public void end(KubeVersion version, List<Goal> goals) {
        String why = "Checks that the control plane is at " + version
                + ", that nodes and add-ons are at their planned versions, and that everything that was"
                + " healthy is still healthy.";
        verify(goals, why);
    }

    /** Ends a stage that changes no version. */
    public void end(KubeVersion version) {
        verify(List.of(new Goal.ControlPlaneAt(version)), "Checks that everything that was healthy is still healthy.");
    }

    private void verify(List<Goal> goals, String why) {
        Map<String, Goal> components = new TreeMap<>();
        Stream.concat(earlier.stream(), steps.stream())
                .flatMap(step -> step.upgrades().stream())
                .forEach(upgraded -> components.put(upgraded.name(), upgraded));
        Action verify = new Action.Verify(
                Stream.concat(goals.stream(), components.values().stream()).toList());
        then(List.of(TaskChain.of(new Task("verify", verify, Estimates.VERIFY, why))));
        runHooks(Hook.Moment.AFTER_STAGE, "The settings run this hook after each stage.");
    }

    List<Step> steps() {
        return steps;
    }

    List<TemporaryChange> brackets() {
        return brackets;
    }

    /** Returns the steps that no other step depends on yet. */
    List<StepId> ends() {
        return ends;
    }

    /** Hooks run in the order of the settings, because one hook may prepare for the next. */
    private void runHooks(Hook.Moment moment, String why) {
        then(List.of(TaskChain.of(settings.hooksAt(moment).stream()
                .map(hook -> new Task("hook/" + hook.name(), new Action.RunHook(hook), Estimates.of(hook), why))
                .toList())));
    }

    /** Adds a temporary change whose two steps were placed separately, possibly in different stages. */
    public void add(TemporaryChange temporary) {
        brackets.add(temporary);
    }

    public StepId idOf(Task task) {
        return new StepId(name + "/" + task.name());
    }

    private StepId place(TaskChain chain) {
        List<StepId> placed = new ArrayList<>();
        List<StepId> needs = ends;
        for (Task task : chain.tasks()) {
            StepId id = idOf(task);
            steps.add(new Step(
                    id,
                    name,
                    needs,
                    task.why(),
                    task.disrupts(),
                    task.estimate(),
                    task.endsWayBack(),
                    task.action(),
                    task.terraformVariables()));
            placed.add(id);
            needs = List.of(id);
        }
        int last = placed.size() - 1;
        List<StepId> body = List.copyOf(placed.subList(chain.brackets(), placed.size() - chain.brackets()));
        for (int depth = 0; depth < chain.brackets(); depth++) {
            brackets.add(new TemporaryChange(placed.get(depth), body, placed.get(last - depth)));
        }
        return placed.get(last);
    }
}
