package dev.upshift.run.journal;

import dev.upshift.model.Finding;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Severity;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.port.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns what a run does into events, and keeps a polling loop from saying the same thing at every poll. */
public final class EventRecorder {
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

    private final String planId;
    private final Clock clock;
    private final Consumer<RunEvent> listener;
    private final Map<StepId, Instant> startedAt = new HashMap<>();
    private final Map<Topic, Said> lastSaid = new HashMap<>();

    private record Topic(RunEvent.Type type, @Nullable StepId step) {}

    private record Said(String message, RunEvent.@Nullable Replaced nodes, Instant at) {}

    /** The details of a step's event, besides its message. */
    public record Details(@Nullable String update, RunEvent.@Nullable Replaced nodes, List<Finding> findings) {
        static final Details NONE = of(List.of());

        public static Details of(List<Finding> findings) {
            return new Details(null, null, findings);
        }
    }

    public EventRecorder(String planId, Clock clock, Consumer<RunEvent> listener) {
        this.planId = planId;
        this.clock = clock;
        this.listener = listener;
    }

    public void ofRun(RunEvent.Type type, @Nullable StageId stage, String message) {
        if (isNews(new Topic(type, null), message, null)) {
            listener.accept(RunEvent.ofRun(clock.now(), type, planId, stage, message, List.of(), null));
        }
    }

    /** The last event of a run. */
    public void ofEnd(RunEvent.Type type, @Nullable Step step, String message, @Nullable LeftBehind left) {
        listener.accept(
                step == null
                        ? RunEvent.ofRun(clock.now(), type, planId, null, message, List.of(), left)
                        : about(type, step, message, Details.NONE, left));
    }

    /** About the run as a whole. */
    public void warn(List<Finding> findings) {
        listener.accept(RunEvent.warning(clock.now(), planId, findings));
    }

    /** Emits the event only once, however often it is called. */
    public void started(Step step, Instant since) {
        if (startedAt.putIfAbsent(step.id(), since) == null) {
            emit(RunEvent.Type.STEP_STARTED, step, step.why(), Details.NONE);
        }
    }

    public void done(Step step) {
        emit(RunEvent.Type.STEP_DONE, step, startedAt.containsKey(step.id()) ? "Done." : "Already done.", Details.NONE);
    }

    public void ofStep(RunEvent.Type type, Step step, String message) {
        ofStep(type, step, message, Details.NONE);
    }

    public void ofStep(RunEvent.Type type, Step step, String message, Details details) {
        if (isNews(new Topic(type, step.id()), message, details.nodes())) {
            emit(type, step, message, details);
        }
    }

    /** Emits a warning with the findings that are more severe than INFO, if there are any. */
    public void warn(Step step, List<Finding> findings) {
        List<Finding> warnings = findings.stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .toList();
        if (!warnings.isEmpty()) {
            emit(RunEvent.Type.WARNING, step, RunEvent.CONTINUING, Details.of(warnings));
        }
    }

    private boolean isNews(Topic topic, String message, RunEvent.@Nullable Replaced nodes) {
        Instant now = clock.now();
        Said last = lastSaid.get(topic);
        boolean repeats = last != null && last.message().equals(message) && Objects.equals(last.nodes(), nodes);
        if (last != null && repeats && now.isBefore(last.at().plus(REPEAT_AFTER))) {
            return false;
        }
        lastSaid.put(topic, new Said(message, nodes, now));
        return true;
    }

    private void emit(RunEvent.Type type, Step step, String message, Details details) {
        listener.accept(about(type, step, message, details, null));
    }

    private RunEvent about(RunEvent.Type type, Step step, String message, Details details, @Nullable LeftBehind left) {
        Instant now = clock.now();
        Instant since = startedAt.get(step.id());
        boolean introduces = type == RunEvent.Type.STEP_STARTED || type == RunEvent.Type.HANDOFF;
        return new RunEvent(
                now,
                type,
                planId,
                step.stage(),
                step.id(),
                message,
                introduces ? step.action() : null,
                details.update(),
                // The AWS clock, which dates an update, can be ahead of this machine's.
                since == null ? null : Duration.between(since.isAfter(now) ? now : since, now),
                step.estimate(),
                details.nodes(),
                details.findings(),
                left);
    }
}
