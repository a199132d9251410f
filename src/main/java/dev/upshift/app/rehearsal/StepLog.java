package dev.upshift.app.rehearsal;

import dev.upshift.plan.StageId;
import dev.upshift.plan.StepId;
import dev.upshift.run.Rehearsal;
import dev.upshift.run.journal.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Works out from a run's events when each step and stage ran. */
final class StepLog implements Consumer<RunEvent> {
    private final Instant start;
    private final Map<StepId, Instant> begun = new LinkedHashMap<>();
    private final Map<StepId, Instant> ended = new HashMap<>();
    private final Map<StageId, Instant> stagesBegun = new LinkedHashMap<>();
    private final Map<StageId, Instant> stagesEnded = new HashMap<>();

    /** On the sandbox's clock, from the start of the run. */
    record StageRun(StageId name, boolean done, Duration start, Duration took) {}

    StepLog(Instant start) {
        this.start = start;
    }

    @Override
    public void accept(RunEvent event) {
        StepId step = event.step();
        StageId stage = event.stage();
        if (step != null && (event.type() == RunEvent.Type.STEP_STARTED || event.type() == RunEvent.Type.HANDOFF)) {
            begun.putIfAbsent(step, event.at());
        } else if (step != null && event.type() == RunEvent.Type.STEP_DONE) {
            ended.putIfAbsent(step, event.at());
        } else if (stage != null && event.type() == RunEvent.Type.STAGE_STARTED) {
            stagesBegun.putIfAbsent(stage, event.at());
        } else if (stage != null && event.type() == RunEvent.Type.STAGE_DONE) {
            stagesEnded.put(stage, event.at());
        }
    }

    List<Rehearsal.StepTime> steps(Instant end) {
        return begun.entrySet().stream()
                .map(step -> new Rehearsal.StepTime(
                        step.getKey(),
                        Duration.between(start, step.getValue()),
                        Duration.between(start, ended.getOrDefault(step.getKey(), end)),
                        ended.containsKey(step.getKey())))
                .toList();
    }

    List<StageRun> stages(Instant end) {
        return stagesBegun.entrySet().stream()
                .map(stage -> new StageRun(
                        stage.getKey(),
                        stagesEnded.containsKey(stage.getKey()),
                        Duration.between(start, stage.getValue()),
                        Duration.between(stage.getValue(), stagesEnded.getOrDefault(stage.getKey(), end))))
                .toList();
    }
}
