package dev.upshift.plan.planner.node;

import dev.upshift.model.Durations;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.settings.Limit;
import dev.upshift.plan.Action;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Lays out node updates with a soak after each. The soak follows the whole chain, so the update's temporary changes are undone
 * first. Without a soak, a phase is laid out as it is.
 */
public final class Soaks {
    private final Draft draft;
    private final NodeTracks nodes;
    private final Duration duration;

    /** @param name that of the task that replaces the nodes */
    private record Subject(String name, ObjectRef ref) {}

    public Soaks(Draft draft, NodeTracks nodes) {
        this.draft = draft;
        this.nodes = nodes;
        duration = wanted(draft).orElse(Duration.ZERO);
    }

    /** What {@code --soak} says, or else the settings. */
    public static Optional<Duration> wanted(Draft draft) {
        return Optional.ofNullable(draft.index().options().soak())
                .or(() -> Optional.ofNullable(
                        draft.settings().run().healthOrDefaults().soak()));
    }

    /** The chains that need no soak go first. */
    public void lay(StageDraft stage, List<TaskChain> phase) {
        stage.then(phase.stream().filter(chain -> subjectOf(chain).isEmpty()).toList());
        layInBatches(
                stage,
                phase.stream().filter(chain -> subjectOf(chain).isPresent()).toList(),
                batch -> {});
    }

    /**
     * Lays out the NodePools that drift. Each keeps its hold until the soak of the one before has ended.
     *
     * @param release ends the holds of these NodePools
     * @return the other chains of the phase
     */
    public List<TaskChain> layNodePools(StageDraft stage, List<TaskChain> phase, Consumer<List<ObjectRef>> release) {
        Map<Boolean, List<TaskChain>> drifts = phase.stream()
                .collect(Collectors.partitioningBy(
                        chain -> subjectOf(chain).isPresent() && chain.has(Action.AwaitNodes.class)));
        layInBatches(stage, drifts.getOrDefault(true, List.of()), release);
        return drifts.getOrDefault(false, List.of());
    }

    /** The node groups that may be updated at once share a soak, because no update may run during one. */
    private void layInBatches(StageDraft stage, List<TaskChain> chains, Consumer<List<ObjectRef>> beforeEach) {
        int atOnce = draft.settings().run().limit(Limit.NODEGROUPS);
        for (int first = 0; first < chains.size(); first += atOnce) {
            List<TaskChain> batch = chains.subList(first, Math.min(first + atOnce, chains.size()));
            List<Subject> subjects =
                    batch.stream().flatMap(chain -> subjectOf(chain).stream()).toList();
            List<ObjectRef> refs = subjects.stream().map(Subject::ref).toList();
            beforeEach.accept(refs);
            stage.then(batch);
            stage.then(soak(subjects.get(subjects.size() - 1).name(), refs));
        }
    }

    private Task soak(String after, List<ObjectRef> subjects) {
        return Task.of(after + "/soak", new Action.Soak(subjects, duration), duration)
                .because(
                        "Some faults of new nodes show only after a while. Nothing else starts until the applications have stayed healthy for "
                                + Durations.format(duration) + ".");
    }

    private Optional<Subject> subjectOf(TaskChain chain) {
        return duration.isZero() || chain.has(Action.Soak.class)
                ? Optional.empty()
                : chain.tasks().stream()
                        .flatMap(task -> replacedBy(task.action()).map(ref -> new Subject(task.name(), ref)).stream())
                        .findFirst();
    }

    /** Fargate has no node groups, and AWS does not wait for a soak before it replaces the nodes of Auto Mode. */
    private Optional<ObjectRef> replacedBy(Action action) {
        if (action instanceof MigrationAction.DrainNodes drain
                && drain.pool() instanceof DrainTarget.Outdated outdated) {
            return draft.index().details().scalingGroups().stream()
                    .filter(group -> group.name().equals(outdated.scalingGroup()))
                    .map(SelfManagedGroup::ref)
                    .findFirst();
        }
        if (!(action.aim().orElse(null) instanceof Goal.KubeletsAt goal) || !nodes.hasNodes(goal.nodes())) {
            return Optional.empty();
        }
        return switch (goal.nodes().compute()) {
            case MANAGED, SELF_MANAGED, KARPENTER, HYBRID ->
                Optional.of(goal.nodes().ref());
            case FARGATE, AUTO_MODE -> Optional.empty();
        };
    }
}
