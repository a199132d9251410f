package dev.upshift.run.step.api;

import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Step;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.port.ReadPorts;
import java.time.Duration;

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
}
