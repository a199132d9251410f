package dev.upshift.model;

import java.util.List;
import java.util.Optional;

/**
 * Upshift's temporary changes that are still in place on a cluster, and the command that undoes them.
 *
 * @param command restores all of it, in any state and without the plan file
 */
public record LeftBehind(List<Change> changes, String command) {
    /**
     * @param description a sentence
     * @param outage something does not run until the change is undone
     */
    public record Change(String description, boolean outage) {}

    /** Empty if there are no changes. */
    public static Optional<LeftBehind> of(List<Change> changes, String command) {
        return changes.isEmpty() ? Optional.empty() : Optional.of(new LeftBehind(changes, command));
    }

    /** For a report that is made of findings. */
    public List<Finding> asFindings() {
        return changes.stream()
                .map(change -> Finding.of(
                                RuleId.TEMPORARY_CHANGE, change.outage() ? Severity.BLOCKER : Severity.WARNING)
                        .keyedBy(change.description())
                        .saying(
                                (change.outage() ? "Still down because of Upshift: " : "Still changed by Upshift: ")
                                        + change.description(),
                                "If no run is in progress, finish its plan or restore the cluster: " + command))
                .toList();
    }

    public boolean isDown() {
        return changes.stream().anyMatch(Change::outage);
    }
}
