package dev.upshift.run.step.api;

import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.port.ReadPorts;
import dev.upshift.run.lock.RecordedChange;
import java.time.Duration;
import java.util.Optional;

/** The dependencies that all handlers of a run share. */
public record RunContext(
        SavedPlan saved,
        ReadPorts ports,
        LiveView live,
        Ledger ledger,
        Backups backups,
        Inspection inspection,
        Duration poll,
        MaintenanceCalendar calendar) {
    public StepContext of(Step step) {
        return new StepContext(this, step);
    }

    /** The recorded temporary change that this step undoes. */
    public Optional<RecordedChange> closedBy(StepId step) {
        return ledger.note().closedBy(step, saved.id());
    }
}
