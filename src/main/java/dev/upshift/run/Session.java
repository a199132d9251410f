package dev.upshift.run;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.Finding;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.policy.MaintenanceCalendar;
import dev.upshift.port.Ports;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.NoteCopier;
import dev.upshift.run.lock.PlanProgress;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.Handlers;
import dev.upshift.run.step.api.Backups;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.Inspection;
import dev.upshift.run.step.api.Ledger;
import dev.upshift.run.step.api.LiveView;
import dev.upshift.run.step.api.RunContext;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Holds the components of one run. Every change goes through {@link #change}, which records an event and renews the
 * lock before it sends the request.
 */
final class Session implements Ledger {
    private final Run run;
    private final RunOptions options;
    private final ClusterLock lock;
    private final EventRecorder recorder;
    private final LiveView live;
    private final TransientRetry retry;
    private final Handlers handlers;
    private final NoteCopier copier;
    private final UserChecks checks;
    private final MaintenanceCalendar calendar;

    Session(Run run, RunOptions options, Consumer<RunEvent> listener) {
        this.run = run;
        this.options = options;
        Ports ports = run.ports();
        lock = new ClusterLock(ports, options.holder(), options.lockDuration());
        recorder = new EventRecorder(run.saved().id(), ports.clock(), listener);
        copier = new NoteCopier(ports, warning -> recorder.warn(List.of(warning)));
        live = new LiveView(run.plan(), ports, run.catalog(), run.today());
        retry = new TransientRetry(run, recorder);
        Backups backups = new Backups(run.saved(), run.planFile(), ports.backups(), this);
        checks = new UserChecks(run.settings(), run.probes(), ports.clock(), options.pollInterval(), run.today());
        Inspection inspection = new Inspection(run.settings(), run.probes(), checks, run.catalog(), run.today());
        calendar = options.ignoresWindows()
                ? MaintenanceCalendar.ALWAYS_OPEN
                : WindowAdvice.calendarOf(run.plan(), run.settings());
        handlers = new Handlers(
                new RunContext(run.saved(), ports, live, this, backups, inspection, options.pollInterval(), calendar));
    }

    Run run() {
        return run;
    }

    RunOptions options() {
        return options;
    }

    EventRecorder recorder() {
        return recorder;
    }

    LiveView live() {
        return live;
    }

    UserChecks checks() {
        return checks;
    }

    /** The windows and freezes that this run keeps to. */
    MaintenanceCalendar calendar() {
        return calendar;
    }

    /** Whether {@code --ignore-windows} makes a difference to this run. */
    boolean overridesWindows() {
        return options.ignoresWindows()
                && !options.abandons()
                && WindowAdvice.calendarOf(run.plan(), run.settings()).restricts();
    }

    TransientRetry retry() {
        return retry;
    }

    Handler handlerOf(Step step) {
        return handlers.of(step);
    }

    Handlers handlers() {
        return handlers;
    }

    ClusterLock lock() {
        return lock;
    }

    void requirePlannedCluster() {
        run.plan().origin().requireSame(run.ports().eks().cluster());
    }

    /** The Lease state with which this run begins. It throws if another plan is in the way. */
    LeaseNote claim(LeaseNote found) {
        LeaseNote claimed = superseding(found);
        if (found.equals(LeaseNote.EMPTY)) {
            for (RecordedChange shown : handlers.unrecordedChanges(options.abandons())) {
                claimed = claimed.open(shown);
            }
        }
        return claimed;
    }

    /** Updates the copy of the Lease state, if this run holds the lock. */
    void copyNote() {
        if (lock.isHeld()) {
            copier.copy(lock.note());
        }
    }

    /** Writes a Secret of the run's own, unless it exists. That is no change of the plan's, so the plan has not begun by it. */
    void storeUnderLock(String name, String content) {
        if (run.ports().backups().read(name).isEmpty()) {
            amend(UnaryOperator.identity());
            run.ports().backups().create(name, content);
        }
    }

    /** Sleeps until the next poll, but never so long that the lock could seem stale. */
    void pause() {
        retry.endRound();
        run.ports().clock().sleep(Collections.min(List.of(options.pollInterval(), lock.renewalInterval())));
        live.forget();
    }

    @Override
    public LeaseNote note() {
        return lock.note();
    }

    @Override
    public void amend(UnaryOperator<LeaseNote> change) {
        lock.renew(change);
    }

    @Override
    public <T> T change(Step step, String what, Function<Ports, T> request) {
        recorder.ofStep(RunEvent.Type.CHANGE, step, what);
        amend(LeaseNote::begin);
        copyNote();
        live.forget();
        return request.apply(run.ports());
    }

    @Override
    public void warn(Step step, List<Finding> findings) {
        Set<String> listed =
                run.plan().findings().stream().map(Finding::fingerprint).collect(toSet());
        recorder.warn(
                step,
                findings.stream()
                        .filter(finding -> !listed.contains(finding.fingerprint()))
                        .toList());
    }

    @Override
    public void report(Step step, String result) {
        recorder.ofRun(RunEvent.Type.PROGRESS, step.stage(), result);
    }

    String planId() {
        return run.saved().id();
    }

    /** The recorded temporary change that this step undoes. */
    Optional<RecordedChange> closedBy(StepId step) {
        return note().closedBy(step, planId());
    }

    /** Only one plan at a time may be unfinished. This makes it the current one, if the user's flags allow that. */
    private LeaseNote superseding(LeaseNote note) {
        PlanProgress other = note.unfinishedOtherThan(run.saved().digest()).orElse(null);
        RunOptions.Supersede supersede = options.supersede();
        if (other != null && (supersede == null || !supersede.matches(other))) {
            int done = other.stagesDone().size();
            String message = "Another plan is unfinished on this cluster: %s, to %s, with %d of %d stages done."
                    .formatted(other.id(), other.title(), done, other.stages().size());
            String fix = options.abandons()
                    ? "To abandon that plan, add --supersede "
                    : "Finish that plan, or replace it with this one by adding --supersede ";
            throw new UpshiftException(Reason.UNFINISHED_PLAN, message, fix + other.id() + ".");
        }
        return options.abandons() ? note.abandoned() : note.claimedBy(run.saved());
    }
}
