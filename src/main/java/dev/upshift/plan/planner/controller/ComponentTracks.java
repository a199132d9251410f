package dev.upshift.plan.planner.controller;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.policy.controller.ComponentAdvice;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The components that an upgrade plan has steps for, and where in a stage those steps go. */
public final class ComponentTracks {
    private final Draft draft;
    private final List<ComponentTrack> tracks = new ArrayList<>();

    public ComponentTracks(Draft draft) {
        this.draft = draft;
        ReleaseChoice.requireKnownNames(draft.settings(), draft.catalog());
        for (InstalledComponent installed :
                InstalledComponent.oldestIn(draft.snapshot(), draft.catalog()).values()) {
            Version pin = draft.index().pins().componentOf(installed.id()).orElse(null);
            ReleaseChoice choice = ComponentTrack.choiceFor(installed, draft, pin);
            if (installed.isWorkload() && installed.version() != null && choice.mode() != Settings.ComponentMode.SKIP) {
                tracks.add(new ComponentTrack(choice, installed.version(), draft));
            }
        }
    }

    public boolean isKarpenterTooOldFor(KubeVersion cluster) {
        return tracks.stream().anyMatch(track -> track.isKarpenterTooOldFor(cluster));
    }

    public Stream<InstalledComponent> unfitForOutage() {
        return tracks.stream().flatMap(track -> track.unfitForOutage().stream());
    }

    /** Adds the manual steps that come before a control plane upgrade, and returns those that need drift paused. */
    public List<TaskChain> prepare(StageDraft stage, KubeVersion present, KubeVersion next) {
        List<ComponentTrack.Work> work =
                tracks.stream().map(track -> track.prepare(present, next)).toList();
        lay(stage, work.stream().map(ComponentTrack.Work::early).toList());
        return work.stream().map(ComponentTrack.Work::late).toList();
    }

    /**
     * Adds the steps that follow a control plane upgrade.
     *
     * @param defersManual whether to return the manual ones instead, so that no temporary change has to wait for them.
     *     A component that is known to break never waits.
     */
    public List<TaskChain> follow(StageDraft stage, KubeVersion cluster, boolean defersManual) {
        List<TaskChain> now = new ArrayList<>();
        List<TaskChain> later = new ArrayList<>();
        for (ComponentTrack track : tracks) {
            List<Task> tasks = track.follow(cluster);
            boolean waits = defersManual && !track.isStrict() && tasks.stream().anyMatch(ComponentTracks::isManual);
            (waits ? later : now).add(TaskChain.of(tasks));
        }
        lay(stage, now);
        return later;
    }

    /** Adds the manual steps that {@link #follow} deferred, and after the last upgrade those of the release file's apps. */
    public void finish(StageDraft stage, List<TaskChain> deferred, KubeVersion cluster) {
        List<TaskChain> apps = cluster.equals(draft.to()) ? draft.index().pins().apps(draft) : List.of();
        lay(stage, Stream.concat(deferred.stream(), apps.stream()).toList());
    }

    /**
     * Notes the findings of {@code check} for components that the plan does not upgrade. The gates raise the blockers.
     */
    public void noteWhatIsLeft() {
        Snapshot snapshot = draft.snapshot();
        for (InstalledComponent installed : InstalledComponent.allIn(snapshot, draft.catalog())) {
            boolean moved = tracks.stream().anyMatch(track -> track.hasMoved(installed));
            new ComponentAdvice(ComponentTrack.choiceFor(installed, draft, null), snapshot)
                    .findings().stream()
                            .filter(finding -> !finding.blocks()
                                    && (!moved || finding.rule().equals(RuleId.COMPONENT_UNKNOWN)))
                            .forEach(draft::note);
        }
    }

    /**
     * Manual steps go side by side, so that one pause shows them all. Upshift's own upgrades go one after another,
     * because one component's webhook may be needed to install the next.
     */
    public static void lay(StageDraft stage, List<TaskChain> components) {
        List<Deque<Task>> queues = components.stream()
                .<Deque<Task>>map(chain -> new ArrayDeque<>(chain.tasks()))
                .toList();
        while (queues.stream().anyMatch(queue -> !queue.isEmpty())) {
            stage.then(queues.stream().map(queue -> take(queue, true)).toList());
            stage.inTurn(queues.stream().map(queue -> take(queue, false)).toList());
        }
    }

    private static TaskChain take(Deque<Task> queue, boolean manual) {
        List<Task> taken = new ArrayList<>();
        while (!queue.isEmpty() && isManual(queue.getFirst()) == manual) {
            taken.add(queue.removeFirst());
        }
        return TaskChain.of(taken);
    }

    private static boolean isManual(Task task) {
        return task.action() instanceof Action.Handoff;
    }
}
