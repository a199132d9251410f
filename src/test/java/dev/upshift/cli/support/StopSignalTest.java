package dev.upshift.cli.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.ExitCode;
import dev.upshift.model.LeftBehind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StopSignalTest {
    @Test
    void theLastNotificationIsSentIfTheRunHasNotBegunOrDoesNotStopInTime() {
        List<String> sent = new ArrayList<>();
        StopSignal signal = new StopSignal();
        signal.beforeHalt(() -> sent.add("paused"));
        assertThat(signal.endsBeforeARun()).isTrue();
        assertThat(sent).hasSize(1);

        assertThat(signal.watch(() -> {}).getAsBoolean()).isTrue();
        assertThat(signal.endsBeforeARun()).isFalse();
        assertThat(sent).hasSize(1);
        signal.awaitExit(Duration.ZERO);
        assertThat(sent).hasSize(2);
    }

    @Test
    void aRunThatIsCutOffStillSaysWhatIsDown() {
        LeftBehind left = new LeftBehind(
                List.of(new LeftBehind.Change("Node group a is scaled to zero.", true)), "upshift apply --abandon");
        List<LeftBehind> said = new ArrayList<>();
        StopSignal signal = new StopSignal();
        signal.reportAtExit(() -> Optional.of(left), said::add);

        assertThat(signal.awaitExit(Duration.ZERO)).isEqualTo(ExitCode.PAUSED.number());
        assertThat(said).containsExactly(left);
    }
}
