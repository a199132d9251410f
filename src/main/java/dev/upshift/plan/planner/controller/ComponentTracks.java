package dev.upshift.plan.planner.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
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

    /** Tasks that the caller places further on in the stage: a list for each component. */
    public record Later(List<List<Task>> tasks) {
        public void addTo(StageDraft stage) {
            addTo(stage, List.of());
        }

        /** @param others more steps that are due at the same point */
        public void addTo(StageDraft stage, List<TaskChain> others) {
            lay(
                    stage,
                    Stream.concat(tasks.stream(), others.stream().map(TaskChain::tasks))
                            .toList());
        }
    }

    public ComponentTracks(Draft draft) {
        this.draft = draft;
        ReleaseChoice.requireKnownNames(draft.survey().settings(), draft.catalog());
        for (InstalledComponent installed : InstalledComponent.oldestIn(
                        draft.survey().snapshot(), draft.catalog())
                .values()) {
            Version pin = draft.survey().pins().componentOf(installed.id()).orElse(null);
            ReleaseChoice choice = ComponentTrack.choiceFor(installed, draft, pin);
            if (installed.isWorkload() && installed.version() != null && choice.mode() != Settings.ComponentMode.SKIP) {
                tracks.add(new ComponentTrack(choice, installed.version(), draft));
            }
        }
    }

    public boolean isKarpenterTooOldFor(KubeVersion cluster) {
        return tracks.stream().anyMatch(track -> track.isKarpenterTooOldFor(cluster));
    }

    public Stream<Finding> unfitForOutage() {
        return tracks.stream().flatMap(track -> track.unfitForOutage().stream());
    }

    /** Adds the manual steps that come before a control plane upgrade, and returns those that need drift paused. */
    public Later prepare(StageDraft stage, KubeVersion present, KubeVersion next) {
        List<ComponentTrack.Work> work =
                tracks.stream().map(track -> track.prepare(present, next)).toList();
        lay(stage, work.stream().map(ComponentTrack.Work::early).toList());
        return new Later(work.stream().map(ComponentTrack.Work::late).toList());
    }

    /**
     * Adds the steps that follow a control plane upgrade.
     *
     * @param defersManual whether to return the manual ones instead, so that no temporary change has to wait for them.
     *     A component that is known to break never waits.
     */
    public Later follow(StageDraft stage, KubeVersion cluster, boolean defersManual) {
        List<List<Task>> now = new ArrayList<>();
        List<List<Task>> later = new ArrayList<>();
        for (ComponentTrack track : tracks) {
            List<Task> tasks = track.follow(cluster);
            boolean waits = defersManual && !track.isStrict() && tasks.stream().anyMatch(ComponentTracks::isManual);
            (waits ? later : now).add(tasks);
        }
        lay(stage, now);
        return new Later(later);
    }

    /**
     * Notes the findings of {@code check} for components that the plan does not upgrade. The gates raise the blockers.
     */
    public void noteWhatIsLeft() {
        Snapshot snapshot = draft.survey().snapshot();
        for (InstalledComponent installed : InstalledComponent.allIn(snapshot, draft.catalog())) {
            boolean moved = tracks.stream().anyMatch(track -> track.hasMoved(installed));
            new ComponentAdvice(ComponentTrack.choiceFor(installed, draft, null), snapshot)
                    .findings().stream()
                            .filter(finding -> !finding.blocks()
                                    && (!moved || finding.rule().equals(ComponentAdvice.UNKNOWN)))
                            .forEach(draft::note);
        }
    }

    /**
     * Manual steps go side by side, so that one pause shows them all. Upshift's own upgrades go one after another,
     * because one component's webhook may be needed to install the next.
     */
    private static void lay(StageDraft stage, List<List<Task>> components) {
        List<Deque<Task>> queues =
                components.stream().<Deque<Task>>map(ArrayDeque::new).toList();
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
