package dev.upshift.run;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.EventRecorder;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import dev.upshift.run.lock.NoteCopier;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.Handlers;
import dev.upshift.run.step.api.Backups;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.Inspection;
import dev.upshift.run.step.api.Ledger;
import dev.upshift.run.step.api.LiveView;
import dev.upshift.run.step.api.StepContext;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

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

    /**
     * The Lease state as last read or written. Volatile, because another thread reads it when the process is
     * terminated.
     */
    private volatile @Nullable LeaseNote note;

    Session(Run run, RunOptions options, Consumer<Event> listener) {
        this.run = run;
        this.options = options;
        Ports ports = run.ports();
        lock = new ClusterLock(
                ports.lease(), ports.clock(), options.holder(), options.lockDuration(), () -> LeaseNotes.copied(ports));
        recorder = new EventRecorder(run.saved().id(), ports.clock(), listener);
        copier = new NoteCopier(ports, warning -> recorder.warn(List.of(warning)));
        live = new LiveView(run.plan(), ports, run.catalog(), run.today());
        retry = new TransientRetry(run, recorder);
        Backups backups = new Backups(run.saved(), run.planFile(), ports.backups(), this);
        Inspection inspection = new Inspection(run.settings(), run.probes(), run.catalog(), run.today());
        handlers = new Handlers(
                new StepContext(run.saved(), ports, live, this, backups, inspection, options.pollInterval()));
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

    TransientRetry retry() {
        return retry;
    }

    Handler handlerOf(Step step) {
        return handlers.of(step);
    }

    /** Checks that this is the plan's cluster, and reads the Lease state without taking the lock. */
    LeaseNote look() {
        run.plan().origin().requireSame(run.ports().eks().cluster());
        LeaseNote found = LeaseNotes.read(run.ports());
        note = found;
        return found;
    }

    /** For a read-only session: continues with the Lease state that {@link #tryAcquire} would write. */
    void lookAsHolder(LeaseNote found) {
        note = claim(found);
    }

    /** As {@link ClusterLock#tryAcquire}. */
    Optional<ClusterLock.Sighting> tryAcquire(ClusterLock.@Nullable Sighting last) {
        Optional<ClusterLock.Sighting> sighting = lock.tryAcquire(last, this::claim);
        if (sighting.isEmpty()) {
            note = lock.note();
        }
        return sighting;
    }

    private LeaseNote claim(LeaseNote found) {
        LeaseNote claimed = SupersedeCheck.of(found, run.saved(), options);
        if (found.equals(LeaseNote.EMPTY)) {
            note = found;
            for (RecordedChange shown : handlers.unrecordedChanges(options.abandons())) {
                claimed = claimed.open(shown);
            }
        }
        return claimed;
    }

    /** Releases the lock, if this run holds it, and updates the Lease state in the same write. */
    void release(UnaryOperator<LeaseNote> change) {
        lock.release(change);
    }

    /** Updates the copy of the Lease state, if this run holds the lock. */
    void copyNote() {
        if (lock.isHeld()) {
            copier.copy(lock.note());
        }
    }

    /** Empty until the Lease state has been read. */
    Optional<LeaseNote> knownNote() {
        return Optional.ofNullable(note);
    }

    /** Sleeps until the next poll, but never so long that the lock could seem stale. */
    void pause() {
        retry.endRound();
        run.ports().clock().sleep(Collections.min(List.of(options.pollInterval(), lock.renewalInterval())));
        live.forget();
    }

    @Override
    public LeaseNote note() {
        return knownNote().orElse(LeaseNote.EMPTY);
    }

    @Override
    public void amend(UnaryOperator<LeaseNote> change) {
        lock.renew(change);
        note = lock.note();
    }

    @Override
    public <T> T change(Step step, String what, Supplier<T> request) {
        recorder.ofStep(Event.Type.CHANGE, step, what);
        amend(LeaseNote::begin);
        copyNote();
        live.forget();
        return request.get();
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
}
