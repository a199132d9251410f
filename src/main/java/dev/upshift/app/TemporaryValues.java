package dev.upshift.app;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.run.lock.LeaseNotes;
import java.util.List;
import java.util.stream.Stream;

/** Builds the findings of a check or a plan about the temporary changes that their snapshot records. */
final class TemporaryValues {
    private TemporaryValues() {}

    /** They block nothing, since the next plan undoes them or takes them over before it does anything else. */
    static List<Finding> findingsIn(Snapshot snapshot) {
        String command = RestoreCommand.of(snapshot.target());
        List<Finding> changes = LeaseNotes.in(snapshot).findings(command);
        boolean isDown = changes.stream().anyMatch(Finding::blocks);
        return Stream.concat(isDown ? Stream.of(unseen(command)) : Stream.empty(), changes.stream())
                .map(Finding::softened)
                .toList();
    }

    private static Finding unseen(String command) {
        return Finding.warning(RuleId.TEMPORARY_CHANGE)
                .saying(
                        "Nodes and pods that are down now cannot be checked, and a plan that is made now "
                                + "does not verify them.",
                        "Restore the cluster first, and then run this command again: " + command);
    }
}
