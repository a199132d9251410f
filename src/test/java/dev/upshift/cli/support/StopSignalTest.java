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
    void aRunThatIsCutOffStillSaysWhatIsDown() {
        LeftBehind left = new LeftBehind(
                List.of(new LeftBehind.Change("Node group a is scaled to zero.", true)), "upshift apply --abandon");
        List<LeftBehind> said = new ArrayList<>();
        StopSignal signal = new StopSignal();
        signal.lastly(() -> Optional.of(left), said::add);

        assertThat(signal.awaitExit(Duration.ZERO)).isEqualTo(ExitCode.PAUSED.number());
        assertThat(said).containsExactly(left);
    }
}
