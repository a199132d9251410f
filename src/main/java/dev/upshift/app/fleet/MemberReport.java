package dev.upshift.app.fleet;

import dev.upshift.app.ApplyService;
import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.model.fleet.FleetRun;
import dev.upshift.port.Ports;
import dev.upshift.run.Outcome;
import dev.upshift.run.lock.LeaseNote;
import dev.upshift.run.lock.LeaseNotes;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Collects the results of a fleet run for one cluster. One thread at a time writes it, and another reads its temporary
 * changes when the process is terminated.
 */
final class MemberReport {
    private final Fleet.Member member;
    private final String wave;
    private final String restoreCommand;
    private volatile FleetRun.State state = FleetRun.State.UNKNOWN;
    private String message = "It was not read.";
    private List<String> edits = List.of();
    private @Nullable Problem problem;
    private volatile Supplier<List<LeftBehind.Change>> changes = List::of;
    private volatile LeaseNote note = LeaseNote.EMPTY;
    private boolean isRead;

    MemberReport(Fleet.Member member, String wave, List<String> restoreFlags) {
        this.member = member;
        this.wave = wave;
        restoreCommand = Members.restoreCommand(member, restoreFlags);
    }

    Fleet.Member member() {
        return member;
    }

    String restoreCommand() {
        return restoreCommand;
    }

    FleetRun.State state() {
        return state;
    }

    void set(FleetRun.State newState, String newMessage) {
        state = newState;
        message = newMessage;
        problem = null;
    }

    void set(Outcome outcome) {
        set(outcome.exitCode() == ExitCode.OK ? FleetRun.State.DONE : FleetRun.State.PAUSED, outcome.message());
    }

    void add(String sentence) {
        message += " " + sentence;
    }

    void ask(List<String> manualEdits) {
        edits = manualEdits;
    }

    void fail(Problem cause) {
        set(FleetRun.State.FAILED, cause.message());
        // The run's last lines give one command for all clusters.
        problem = cause.leaving(null);
    }

    /** From now until the next read, only that run knows what is left on the cluster. */
    void follow(ApplyService run) {
        changes = () -> run.leftBehind().map(LeftBehind::changes).orElse(List.of());
    }

    /** Reads what Upshift has left on the cluster. */
    LeaseNote read(Ports ports) {
        isRead = false;
        LeaseNote found = LeaseNotes.read(ports);
        note = found;
        changes = found::changes;
        isRead = true;
        return found;
    }

    /** After a run, whose own outcome matters more than a failure of this read. The standing says that it failed. */
    void tryToRead(Ports ports) {
        guarded(() -> read(ports), unread -> {});
    }

    void couldNotBeRead(Problem cause) {
        set(FleetRun.State.UNKNOWN, "It could not be read. " + cause.message());
    }

    /** For a cluster that the campaign never touches. */
    void leaveOut(String why) {
        set(FleetRun.State.DONE, why);
        isRead = true;
    }

    LeaseNote note() {
        return note;
    }

    List<LeftBehind.Change> changes() {
        return changes.get();
    }

    boolean isDown() {
        return changes.get().stream().anyMatch(LeftBehind.Change::outage);
    }

    boolean hasChanges() {
        return !changes.get().isEmpty();
    }

    /**
     * No failure of one cluster, not even a bug in Upshift, may end the run before it has reported the temporary
     * changes.
     */
    static void guarded(Runnable work, Consumer<Problem> onFailure) {
        try {
            work.run();
        } catch (UpshiftException e) {
            onFailure.accept(e.problem());
        } catch (RuntimeException e) {
            onFailure.accept(new Problem(
                    Reason.INTERNAL_ERROR,
                    "Upshift hit an unexpected error: " + e + ".",
                    "Apply this cluster's own plan with --debug, and report the output as a bug."));
        }
    }

    FleetRun.Standing standing() {
        FleetRun.State shown = state == FleetRun.State.NOT_STARTED && hasChanges() ? FleetRun.State.PAUSED : state;
        LeftBehind left = LeftBehind.of(changes(), restoreCommand).orElse(null);
        return new FleetRun.Standing(member.name(), wave, shown, message, edits, problem, left, isRead ? null : true);
    }
}
