package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.sandbox.memory.FleetState;
import dev.upshift.sandbox.memory.MemoryFleet;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timings;
import java.nio.file.Path;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** The contract on the sandbox's own cluster. */
class InMemoryTest extends WorkloadContract {
    private static final int MOST_SECONDS = 600;

    private MemoryFleet memory;
    private Instant now = Instant.parse("2026-12-01T09:00:00Z");

    @Override
    void connect(Path folder) {
        memory = new MemoryFleet(
                FleetState.empty(VERSION, now, ControllerState.NONE),
                SandboxBehaviour.of(Quirks.NONE, Timings.REALISTIC),
                now,
                Catalog.bundled());
        fleet = memory;
        kube = memory.kube();
        lease = memory.lease();
        backups = memory.backups();
    }

    @Override
    void await(String what, BooleanSupplier condition) {
        for (int seconds = 0; !condition.getAsBoolean(); seconds++) {
            assertThat(seconds).as("seconds of waiting for " + what).isLessThan(MOST_SECONDS);
            now = now.plusSeconds(1);
            fleet.advance(now);
        }
    }
}
