package dev.upshift.run;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.Finding;
import dev.upshift.plan.Step;
import dev.upshift.port.Ports;
import dev.upshift.run.journal.Event;
import dev.upshift.run.journal.Narrator;
import dev.upshift.run.lock.ClusterLock;
import dev.upshift.run.lock.Note;
import dev.upshift.run.lock.NoteCopier;
import dev.upshift.run.lock.Notes;
import dev.upshift.run.lock.OpenBracket;
import dev.upshift.run.step.Backups;
import dev.upshift.run.step.Handler;
import dev.upshift.run.step.Handlers;
import dev.upshift.run.step.Inspection;
import dev.upshift.run.step.Ledger;
import dev.upshift.run.step.Workbench;
import dev.upshift.run.step.World;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The parts that one run puts together, and the only path by which it changes anything. */
final class Session implements Ledger {
    private final Run run;
    private final RunOptions options;
    private final ClusterLock lock;
    private final Narrator narrator;
    private final World world;
    private final Outage outage;
    private final Handlers handlers;
    private final NoteCopier copier;

    /** As it was last read or written. Volatile, because a process that is being ended reads it from another thread. */
    private volatile @Nullable Note note;

    Session(Run run, RunOptions options, Consumer<Event> listener) {
        this.run = run;
        this.options = options;
        Ports ports = run.ports();
        lock = new ClusterLock(
                ports.lease(), ports.clock(), options.holder(), options.lockDuration(), () -> Notes.copied(ports));
        narrator = new Narrator(run.saved().id(), ports.clock(), listener);
        copier = new NoteCopier(ports, warning -> narrator.warn(List.of(warning)));
        world = new World(run.plan(), ports, run.catalog(), run.today());
        outage = new Outage(run, narrator);
        Backups backups = new Backups(run.saved(), run.planFile(), ports.backups(), this);
        Inspection inspection = new Inspection(run.settings(), run.probes(), run.catalog(), run.today());
        handlers = new Handlers(
                new Workbench(run.saved(), ports, world, this, backups, inspection, options.pollInterval()));
    }

    Run run() {
        return run;
    }

    RunOptions options() {
        return options;
    }

    Narrator narrator() {
        return narrator;
    }

    World world() {
        return world;
    }

    Outage outage() {
        return outage;
    }

    Handler handlerOf(Step step) {
        return handlers.of(step);
    }

    /** Makes sure that this is the plan's cluster, and reads the note without the lock. */
    Note look() {
        run.plan().origin().requireSame(run.ports().eks().cluster());
        Note found = Notes.read(run.ports());
        note = found;
        return found;
    }

    /** For a session that only looks: goes on with the note as {@link #tryAcquire} would make it. */
    void lookAsHolder(Note found) {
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

    private Note claim(Note found) {
        Note claimed = Claim.of(found, run.saved(), options);
        if (found.equals(Note.EMPTY)) {
            note = found;
            for (OpenBracket shown : handlers.unrecordedChanges(options.abandons())) {
                claimed = claimed.open(shown);
            }
        }
        return claimed;
    }

    /** Frees the lock, if it is ours, and changes the note in the same write. */
    void release(UnaryOperator<Note> change) {
        lock.release(change);
    }

    /** Brings the copy of the note up to date, if the lock is ours. */
    void copyNote() {
        if (lock.isHeld()) {
            copier.copy(lock.note());
        }
    }

    /** Empty until the note has been read. */
    Optional<Note> knownNote() {
        return Optional.ofNullable(note);
    }

    /** Never so long that the lock could seem stale. */
    void pause() {
        outage.endRound();
        run.ports().clock().sleep(Collections.min(List.of(options.pollInterval(), lock.renewalInterval())));
        world.forget();
    }

    @Override
    public Note note() {
        return knownNote().orElse(Note.EMPTY);
    }

    @Override
    public void amend(UnaryOperator<Note> change) {
        lock.renew(change);
        note = lock.note();
    }

    @Override
    public <T> T change(Step step, String what, Supplier<T> request) {
        narrator.ofStep(Event.Type.CHANGE, step, what);
        amend(Note::begin);
        copyNote();
        world.forget();
        return request.get();
    }

    @Override
    public void warn(Step step, List<Finding> findings) {
        Set<String> listed =
                run.plan().findings().stream().map(Finding::fingerprint).collect(toSet());
        narrator.warn(
                step,
                findings.stream()
                        .filter(finding -> !listed.contains(finding.fingerprint()))
                        .toList());
    }
}
