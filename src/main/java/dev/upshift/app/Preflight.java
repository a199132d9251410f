package dev.upshift.app;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.run.Preview;
import dev.upshift.run.Run;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.step.controller.ReleaseComparison;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The checks that {@code apply} runs on the live cluster before its first change, so that a foreseeable refusal comes
 * before the control plane upgrade. Planning runs the same checks, but days may have passed, and the identity may
 * differ.
 */
record Preflight(Run run, Connection connection) {
    /**
     * A plan that has not begun is tested to its end. Once it has begun, a fault in a later stage must not block the
     * current stage, which may have taken something down.
     */
    List<Finding> findings(Preview preview) {
        LeaseNote note = LeaseNotes.read(run.ports());
        boolean begun = note.progressOf(run.saved()).filter(PlanProgress::begun).isPresent();
        Stream<Step> later = run.plan().steps().stream()
                .filter(step -> !begun
                        && !preview.stagesDone().contains(step.stage())
                        && !preview.stages().contains(step.stage()));
        List<Step> steps = Stream.concat(preview.steps().stream(), later).toList();

        List<Finding> found = new ArrayList<>();
        connection.permissions().ifPresent(check -> found.addAll(check.beforeApplying(run.plan(), steps)));
        if (!begun) {
            found.addAll(AddonValuesPreflight.of(run.ports(), steps));
        }
        if (!note.hasEmptiedGroups()) {
            found.addAll(new ReleaseComparison(run.ports()).before(steps));
        }
        return run.settings().applyIgnores(found, run.today());
    }
}
