package dev.upshift.model;

import java.util.List;
import java.util.Optional;

/**
 * What is still down or changed on a cluster because of Upshift.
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

    public boolean isDown() {
        return changes.stream().anyMatch(Change::outage);
    }
}
