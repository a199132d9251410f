package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.StageId;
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
    private final StageId name;
    private final RunSettings settings;
    private final List<Step> steps;
    private final List<TemporaryChange> temporaryChanges;
    private List<StepId> ends;

    /**
     * A temporary change that has been made, and that this stage or a later one must undo.
     *
     * @param since the position in the plan of the first step that can need it
     */
    public record Made(StepId open, Task close, int since) {}

    /** Begins with the hooks that open a stage. It adds to the two lists, which are those of the whole plan. */
    StageDraft(
            StageId name,
            List<StepId> after,
            List<Step> steps,
            List<TemporaryChange> temporaryChanges,
            RunSettings settings) {
        this.name = name;
        this.steps = steps;
        this.temporaryChanges = temporaryChanges;
        this.settings = settings;
        ends = after;
        runHooks(Hook.Moment.BEFORE_STAGE, "The settings run this hook before each stage.");
    }

    public void then(Task task) {
        then(TaskChain.of(task));
    }

    public void then(TaskChain chain) {
        then(List.of(chain));
    }

    /** Adds a phase whose step ids have this heading. */
    public void then(String heading, List<TaskChain> phase) {
        then(phase.stream().map(chain -> chain.under(heading)).toList());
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
        chains.forEach(this::then);
    }

    /** Makes the temporary changes in parallel. */
    public List<Made> make(List<TemporaryChangeDraft> changes) {
        then(changes.stream().map(change -> TaskChain.of(change.open())).toList());
        return changes.stream()
                .map(change -> new Made(idOf(change.open()), change.close(), steps.size()))
                .toList();
    }

    /** Undoes them in parallel. A run makes a change only while a step since then that {@code needsThem} is unfinished. */
    public void undo(List<Made> changes, Predicate<Action> needsThem) {
        for (Made change : changes) {
            List<StepId> body = steps.stream()
                    .skip(change.since())
                    .filter(step -> needsThem.test(step.action()))
                    .map(Step::id)
                    .toList();
            temporaryChanges.add(new TemporaryChange(change.open(), body, idOf(change.close())));
        }
        then(changes.stream().map(change -> TaskChain.of(change.close())).toList());
    }

    /** Lays out the body between making and undoing the changes. */
    public void during(List<TemporaryChangeDraft> changes, Predicate<Action> needsThem, Runnable body) {
        List<Made> made = make(changes);
        body.run();
        undo(made, needsThem);
    }

    /** Adds the verification and the hooks that close a stage. */
    public void end(KubeVersion version, List<Goal> nodes, List<Goal> addons) {
        end(
                version,
                Stream.of(List.<Goal>of(new Goal.ControlPlaneAt(version)), nodes, addons)
                        .flatMap(List::stream)
                        .toList());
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
        steps.stream()
                .flatMap(step -> step.upgrades().stream())
                .forEach(upgraded -> components.put(upgraded.name(), upgraded));
        Action verify = new Action.Verify(
                Stream.concat(goals.stream(), components.values().stream()).toList());
        then(Task.of("verify", verify, Estimates.VERIFY).because(why));
        runHooks(Hook.Moment.AFTER_STAGE, "The settings run this hook after each stage.");
    }

    /** Returns the steps that no other step depends on yet. */
    List<StepId> ends() {
        return ends;
    }

    /** Hooks run in the order of the settings, because one hook may prepare for the next. */
    private void runHooks(Hook.Moment moment, String why) {
        then(TaskChain.of(settings.hooksAt(moment).stream()
                .map(hook -> Task.of("hook/" + hook.name(), new Action.RunHook(hook), Estimates.of(hook))
                        .because(why))
                .toList()));
    }

    private StepId idOf(Task task) {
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
                    task.irreversible(),
                    task.action(),
                    task.terraformVariables()));
            placed.add(id);
            needs = List.of(id);
        }
        for (TaskChain.Span change : chain.temporaryChanges()) {
            temporaryChanges.add(new TemporaryChange(
                    placed.get(change.open()),
                    chain.bodyOf(change).mapToObj(placed::get).toList(),
                    placed.get(change.close())));
        }
        return placed.get(placed.size() - 1);
    }
}
