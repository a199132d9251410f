package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.upshift.model.Problem;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistypedSettingsTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      nodegroups:~  general:~    canary:                               | :3: nodegroups.general.canary has no value | remove the key
      health:~  soak:                                                  | :2: health.soak has no value               | remove the key
      maintenance: {timeZone: UTC, windows: [{days: , start: 1:00, end: 2:00}]} | days has no value                 | remove the key
      maintenance: {freezes: [{from: 2027-01-01, to: , reason: a}]}    | to has no value                            | remove the key
      health: {checks: [{name: a, prometheus: {workspace: ws-1, query: up, min: 1, max: }}]} | max has no value     | remove the key
      canary: 1                                                        | :1: canary must be a mapping               | nodegroups.NAME.canary
      soak: 10m                                                        | Unknown key 'soak'                         | Indent it under 'health'
      maintenance:~windows: []                                         | :2: Unknown key 'windows'                  | Indent it under 'maintenance'
      """)
    void aSafeguardIsNeverLostInSilence(String text, String message, String fix) throws IOException {
        Path file = Files.writeString(folder.resolve("upshift.yaml"), text.replace('~', '\n'));

        Problem problem = assertThatExceptionOfType(UpshiftException.class)
                .isThrownBy(() -> SettingsFile.load(file, folder))
                .actual()
                .problem();

        assertThat(problem.message()).contains(message);
        assertThat(problem.fix()).contains(fix);
    }

    @ParameterizedTest
    @CsvSource({"1e-2, 0.01", ".01, 0.01", "5E9, 5000000000"})
    void numbersAndBooleansMayBeSpelledAsYamlAllows(String typed, BigDecimal meant) throws IOException {
        Path file = Files.writeString(
                folder.resolve("upshift.yaml"),
                "health: {checks: [{name: a, prometheus: {service: {namespace: a, name: b, port: 1, https: True}, query: up, max: "
                        + typed + "}}]}");

        assertThat(SettingsFile.load(file, folder).run().health().checks())
                .singleElement()
                .extracting("prometheus.max", "prometheus.service.https")
                .containsExactly(meant, true);
    }
}
