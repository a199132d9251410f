package dev.upshift.proof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Settings;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.run.Outcome;
import dev.upshift.run.RunOptions;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RestartedServerTest {
    @TempDir
    private Path folder;

    @ParameterizedTest(name = "away at minute {0}, then denied for {1} s")
    @CsvSource({"2, 120, true", "14, 15, true", "14, 120, false"})
    void aDenialIsWaitedOutOnlyDuringAHopOrJustAfterAnOutage(int minute, int seconds, boolean finishes) {
        Trial trial = Trial.of(
                ClusterSpec.cluster("shop", "1.35")
                        .with(GroupSpec.named("general").nodes(3)),
                "1.36",
                Settings.DEFAULTS,
                folder);
        Instant goes = trial.sandbox.now().plus(Duration.ofMinutes(minute));
        Instant returns = goes.plusSeconds(60);

        Throwable failure = catchThrowable(() -> trial.applyAll(call -> {
            Instant now = trial.sandbox.now();
            if (call.isTo(LeasePort.class) && now.isAfter(goes) && now.isBefore(returns.plusSeconds(seconds))) {
                throw now.isBefore(returns)
                        ? new PortException(PortException.Kind.UNAVAILABLE, "No answer.", "")
                        : PortException.denied("patch leases", "Forbidden.", null);
            }
            return call.proceed();
        }));

        assertThat(Optional.ofNullable(failure).map(Throwable::getMessage).orElse("finished"))
                .startsWith(finishes ? "finished" : "Forbidden.");
    }

    @Test
    void aRunThatStartsDuringTheUpgradeWaitsForTheNewServersRoles() {
        Trial trial = Trial.of(
                ClusterSpec.cluster("shop", "1.35")
                        .with(GroupSpec.named("general").nodes(3)),
                "1.36",
                Settings.DEFAULTS,
                folder);
        trial.apply(
                trial.options(RunOptions.Extent.ALL_STAGES),
                Interceptor.Call::proceed,
                () -> trial.world.isUpdating(UpdateSubject.CLUSTER));
        Instant rolesLoad = trial.sandbox.now().plusSeconds(15);

        Outcome outcome = trial.applyAll(call -> {
            if (call.isTo(LeasePort.class) && trial.sandbox.now().isBefore(rolesLoad)) {
                throw PortException.denied("get leases", "Forbidden.", null);
            }
            return call.proceed();
        });

        assertThat(outcome.kind()).isEqualTo(Outcome.Kind.FINISHED);
    }
}
