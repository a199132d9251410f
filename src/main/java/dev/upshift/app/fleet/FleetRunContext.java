package dev.upshift.app.fleet;

import dev.upshift.app.Connection;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.fleet.Fleet;
import dev.upshift.run.RunOptions;
import dev.upshift.run.journal.RunEvent;
import java.time.Instant;
import java.util.List;

/** The callbacks that a fleet run needs. They are called from several threads. */
public interface FleetRunContext {
    default Connection connect(Fleet.Member member, Connection.Intent intent, Catalog catalog) {
        return Members.connect(member, intent, catalog);
    }

    /** A sandbox has a clock of its own, by which a deadline is read. */
    RunOptions optionsAt(Connection connection);

    void tell(Fleet.Member member, RunEvent event);

    /** Every cluster of the wave has finished its plan, in this run or an earlier one. */
    default void waveDone(Fleet.Wave wave) {}

    /** The user has asked that nothing new start. */
    boolean isStopped();

    Instant now();

    /** The user's flags that a printed command for one cluster repeats. */
    default List<String> flagsToRestore() {
        return List.of();
    }

    /** The user's flags that the printed command for the whole fleet repeats. */
    default List<String> flagsToAbandon() {
        return List.of();
    }
}
