package dev.upshift.app.notify;

import dev.upshift.model.settings.NotificationEvent;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StepId;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.run.Outcome;
import dev.upshift.run.journal.RunEvent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the events of {@code apply} into notifications. */
public final class ApplyAnnouncer extends Announcer implements Consumer<RunEvent> {
    private final Map<StepId, Notification.ManualStep> manualSteps = new LinkedHashMap<>();

    /** Held back until the run goes on, because a pause would say the same. */
    private final List<RunEvent> unannounced = new ArrayList<>();

    private volatile Scope scope = Scope.UNKNOWN;
    private String introduction = "";
    private boolean hasStarted;
    private boolean isUnhealthy;

    public ApplyAnnouncer(Notifier notifier, @Nullable String resume) {
        super(notifier, resume);
    }

    public void resumesWith(String command) {
        resume = command;
    }

    public void about(SavedPlan saved) {
        scope = Scope.of(saved.plan()).ofPlan(saved.id());
    }

    /** For a run without a plan file, until it has reached the cluster. */
    public void about(@Nullable String cluster, boolean sandbox) {
        scope = Scope.ofCluster(cluster, sandbox);
    }

    /** For a run without a plan file. */
    public void about(Plan standIn) {
        scope = Scope.of(standIn);
    }

    @Override
    Scope scope() {
        return scope;
    }

    @Override
    public void accept(RunEvent event) {
        if (event.stage() != null || event.type() == RunEvent.Type.RUN_STARTED) {
            scope = scope.at(event);
        }
        if (!hasStarted && showsWork(event)) {
            hasStarted = true;
            send(NotificationEvent.STARTED, introduction);
        }
        followManualSteps(event);
        switch (event.type()) {
            case RUN_STARTED -> introduction = event.message();
            case STAGE_DONE -> send(NotificationEvent.STAGE_DONE, event.message());
            case UNHEALTHY -> {
                if (!isUnhealthy) {
                    notifier.send(Notification.of(
                            NotificationEvent.UNHEALTHY, scope, event.message(), event.findings(), List.of()));
                }
                isUnhealthy = true;
            }
            case RECOVERED -> {
                isUnhealthy = false;
                send(NotificationEvent.RECOVERED, event.message());
            }
            default -> {}
        }
    }

    public void ended(Outcome outcome) {
        NotificationEvent event = switch (outcome.kind()) {
            case FINISHED -> NotificationEvent.FINISHED;
            case ABANDONED -> NotificationEvent.ABANDONED;
            default -> NotificationEvent.PAUSED;
        };
        boolean isNews = hasStarted || event != NotificationEvent.FINISHED;
        end(
                isNews
                        ? Notification.of(event, scope, outcome.message(), List.of(), List.copyOf(manualSteps.values()))
                                .leaving(outcome.leftBehind(), resume)
                        : null);
    }

    private void followManualSteps(RunEvent event) {
        StepId step = event.step();
        if (step != null && event.type() == RunEvent.Type.HANDOFF && event.action() instanceof Action.Handoff handoff) {
            manualSteps.put(
                    step,
                    new Notification.ManualStep(
                            step.toString(), ActionTitles.of(handoff), event.message(), handoff.edit()));
            unannounced.add(event);
        } else if (event.type() == RunEvent.Type.STEP_DONE) {
            manualSteps.remove(step);
        } else if (showsProgress(event)) {
            List<Notification.ManualStep> due = unannounced.stream()
                    .flatMap(manual -> Stream.ofNullable(manualSteps.get(manual.step())))
                    .toList();
            if (!due.isEmpty()) {
                notifier.send(Notification.of(
                        NotificationEvent.MANUAL_STEP,
                        scope.at(unannounced.get(0)),
                        "You can do this now. Other steps are still running.",
                        List.of(),
                        due));
            }
            unannounced.clear();
        }
    }

    private void send(NotificationEvent event, String message) {
        notifier.send(Notification.of(event, scope, message));
    }
}
