package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Ignore;
import dev.upshift.model.settings.Key;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.settings.Timeout;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    @TempDir
    Path folder;

    @Test
    void readsEverySection() throws IOException {
        Settings settings = load("""
                addons: {builds: latest, pins: {coredns: v1.12.1-eksbuild.2}}
                nodegroups:
                  gpu: {maxUnavailable: 2, images: {1.30: {ami: ami-0abc}, "1.31": {launchTemplateVersion: 7}}}
                owners: [{object: Addon/*, owner: argo-cd}]
                limits: {nodegroups: 3}
                timeouts: {autoMode: 1h30m}
                healthUrls: [https://a.example.com, {url: "http://b.example.com/x", status: 401}]
                hooks: [{name: smoke, when: verify, command: [sleep, 010, ""]}]
                ignores: [{rule: a-rule, reason: known, expires: 2027-01-31}]
                """);

        assertThat(settings)
                .isEqualTo(new Settings(
                        new Settings.Addons(
                                Settings.Builds.LATEST, Map.of("coredns", Version.parse("v1.12.1-eksbuild.2"))),
                        Map.of(
                                "gpu",
                                new Settings.Group(
                                        2,
                                        Map.of(
                                                new KubeVersion(1, 30), new Settings.ImageChoice(null, "ami-0abc"),
                                                new KubeVersion(1, 31), new Settings.ImageChoice(7L, null)))),
                        List.of(new Settings.Ownership(new ObjectPattern("Addon/*"), Owner.ARGO_CD)),
                        new RunSettings(
                                Map.of(Limit.NODEGROUPS, 3),
                                Map.of(Timeout.AUTO_MODE, Duration.ofMinutes(90)),
                                List.of(
                                        new HealthUrl(URI.create("https://a.example.com"), null),
                                        new HealthUrl(URI.create("http://b.example.com/x"), 401)),
                                List.of(new Hook(
                                        "smoke",
                                        Hook.Moment.VERIFY,
                                        List.of("sleep", "010", ""),
                                        Duration.ofMinutes(5))),
                                List.of(new Ignore("a-rule", null, "known", LocalDate.of(2027, 1, 31))))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "# nothing yet\n", "---\n", "hooks:\nlimits: ~\n"})
    void aFileThatSetsNothingGivesTheDefaults(String text) throws IOException {
        assertThat(load(text)).isEqualTo(Settings.DEFAULTS);
    }

    @Test
    void onlyAFileThatWasAskedForMustExist() {
        assertThat(SettingsFile.load(null, folder)).isEqualTo(Settings.DEFAULTS);
        assertThatThrownBy(() -> SettingsFile.load(Path.of("prod.yaml"), folder))
                .hasMessageEndingWith("prod.yaml does not exist.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upshift.yml", "upshift.YAML", "Upshift.yaml", "upshift.yaml.txt"})
    void settingsUnderASimilarNameAreNotPassedOverInSilence(String name) throws IOException {
        Files.writeString(folder.resolve(name), "limits: {addons: 2}");
        assumeFalse(Files.exists(folder.resolve(SettingsFile.NAME)), "This file system ignores case");

        assertThatThrownBy(() -> SettingsFile.load(null, folder)).hasMessageContaining("would not take effect");
    }

    @Test
    void pathsStartAtTheFileAndVariableFilesAtTheModule() throws IOException {
        Settings settings = load("""
                charts:
                  local: {repository: charts/, versions: {1.10: 2.10}}
                  remote: {repository: "oci://example.com/charts/"}
                terraform:
                  folder: infra
                  program: tofu
                  varFiles: [../prod.tfvars]
                  valuesFile: versions.tfvars
                  variables: {nodegroups: {a: a_version}}
                """);

        assertThat(settings.charts())
                .containsEntry(
                        "local",
                        new Settings.ChartSource(folder + "/charts", null, Map.of(Version.parse("1.10"), "2.10")))
                .containsEntry("remote", new Settings.ChartSource("oci://example.com/charts", null, Map.of()));
        assertThat(settings.run().terraform())
                .isEqualTo(new TerraformSettings(
                        folder + "/infra",
                        "tofu",
                        null,
                        List.of(folder + "/prod.tfvars"),
                        folder + "/infra/versions.tfvars",
                        new TerraformSettings.Variables(
                                null,
                                Map.of("a", new TerraformSettings.Group("a_version", null, null, null, null, null)),
                                Map.of()),
                        List.of()));
    }

    record Later(
            @Key.Default("false") boolean strict,
            BigDecimal threshold,
            @Key.Default("3") int tries,
            List<Limit> kinds) {}

    @Test
    void aNewRecordNeedsNoReaderOfItsOwn() throws IOException {
        Path file =
                Files.writeString(folder.resolve("later.yaml"), "{strict: true, threshold: 0.250, kinds: [drains]}");

        assertThat(new YamlRecords(folder).read(YamlFile.read(file, Reason.BAD_SETTINGS), Later.class))
                .isEqualTo(new Later(true, new BigDecimal("0.250"), 3, List.of(Limit.DRAINS)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileWithAByteOrderMarkIsRead(String encoding) throws IOException {
        Files.writeString(
                folder.resolve(SettingsFile.NAME),
                (char) 0xFEFF + "limits:\r\n  addons: 2\r\n",
                Charset.forName(encoding));

        assertThat(SettingsFile.load(null, folder).run().limit(Limit.ADDONS)).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({"windows-1252, '# größe'", "UTF-16LE, 'limits: {}'"})
    void anotherEncodingIsRefusedWithItsCause(String encoding, String text) throws IOException {
        Files.writeString(folder.resolve(SettingsFile.NAME), text + "\n", Charset.forName(encoding));

        assertThatThrownBy(() -> SettingsFile.load(null, folder))
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().fix()).startsWith("Save the file as UTF-8"));
    }

    @Test
    void anchorsAndMergesWork() throws IOException {
        Settings settings = load("""
                nodegroups:
                  a: &usual {maxUnavailable: 4, images: {1.33: {ami: ami-1}}}
                  b: {<<: *usual, maxUnavailable: 2}
                """);

        assertThat(settings.group("b"))
                .isEqualTo(new Settings.Group(2, settings.group("a").images()));
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(
                        "limits: {}\ntimeout:\n  gate: 1m", ":2: Unknown key 'timeout'", "Did you mean 'timeouts'?"),
                Arguments.of("nodegroups:\n  a:\n    max_unavailable: 1", ":3: Unknown key", "'maxUnavailable'"),
                Arguments.of("limits: {}\nlimits: {}", ":2: limits is set twice", "Keep one"),
                Arguments.of("limits: {addons: 0}", "from 1 to 100, not '0'", "Correct"),
                Arguments.of("timeouts: {gate: 10}", "'10' is not a duration", "Correct"),
                Arguments.of("addons: {builds: lastest}", "cannot be 'lastest'", "Did you mean 'latest'?"),
                Arguments.of("limits:\n\taddons: 1", ":2: This is not valid YAML", "not tabs"),
                Arguments.of("limits:" + (char) 0xA0 + "\n  addons: 1", "not valid YAML", "no-break space"),
                Arguments.of("limits: {}\n---\nhooks: []", ":3: A second YAML document", "Merge"),
                Arguments.of(
                        "hooks: [{name: a, when: verify, command: ls -l}]", "must be a list of a program", "[sh, -c"),
                Arguments.of("ignores: [{rule: a, reason: b}]", "has no 'expires'", "required"),
                Arguments.of("ignores: [{rule: a, reason: b, expires: 01/02/2027}]", "year-month-day", "Correct"),
                Arguments.of("nodegroups: {a: {images: {1.33: {}}}}", "exactly one of", "Name the AMI"),
                Arguments.of(
                        "hooks:\n- {name: a, when: verify, command: [a]}\n- {name: a, when: verify, command: [b]}",
                        ":3: Two hooks are named 'a'",
                        "Rename"),
                Arguments.of(
                        "hooks:\n- name: a\n  when: verify\n  command: [a]\n  timeout: 0s",
                        ":5: hooks[0].timeout is zero",
                        "longer"),
                Arguments.of(
                        "ignores:\n- rule: a\n  reason: b\n  expire: 2027-01-31",
                        ":4: Unknown key 'expire'",
                        "'expires'?"),
                Arguments.of(
                        "owners:\n- owner: flux\n  object: coredns",
                        ":3: In owners[0].object, 'coredns' is not",
                        "Correct"),
                Arguments.of(
                        "scalingGroups:\n  a:\n    launchTemplateVersions:\n      next: 1",
                        ":4: In scalingGroups.a.launchTemplateVersions, 'next' is not a Kubernetes version",
                        "Correct"),
                Arguments.of(
                        "nodegroups: {a: {images: {1.33: {ami: ami-1}, v1.33: {ami: ami-2}}}}",
                        "has 1.33 twice",
                        "Keep one"),
                Arguments.of(
                        "charts:\n  a:\n    repository: ftp://a",
                        ":3: charts.a.repository must be an oci or https URL",
                        "helm registry"),
                Arguments.of(
                        "terraform: {folder: a, variables: {cluster: v}}",
                        "terraform has no 'valuesFile', which is required",
                        "Name the file"),
                Arguments.of(
                        "terraform: {folder: a, variables: {addons: {a: var.b}}}",
                        "bare name of a variable",
                        "Correct"),
                Arguments.of("canary: [a]", "canary must be a mapping, not a list", "key: value"),
                Arguments.of("run: {}", "Unknown key 'run'", "healthUrls"),
                Arguments.of("healthUrls: [shop.example.com]", "http or https URL", "https://"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultIsNamedWithItsLineAndItsFix(String text, String message, String fix) {
        assertThatThrownBy(() -> load(text)).isInstanceOfSatisfying(UpshiftException.class, e -> {
            assertThat(e.problem().reason()).isEqualTo(Reason.BAD_SETTINGS);
            assertThat(e.problem().message())
                    .containsPattern("upshift.yaml:\\d+: ")
                    .contains(message);
            assertThat(e.problem().fix()).contains(fix);
        });
    }

    @Test
    void aPasswordInAUrlIsRefusedWithoutBeingRepeated() {
        assertThatThrownBy(() -> load("healthUrls: [\"https://me:hunter2@shop.example.com\"]"))
                .hasMessageContaining("password")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aliasesThatMultiplyWithoutEndAreRefused() {
        String doubling = IntStream.range(0, 30)
                .mapToObj(n -> "  g%d: &g%d {<<: [*g%d, *g%d]}\n".formatted(n + 1, n + 1, n, n))
                .collect(Collectors.joining("", "nodegroups:\n  g0: &g0 {maxUnavailable: 1}\n", ""));

        assertThatThrownBy(() -> load(doubling)).hasMessageContaining("too many values");
    }

    private Settings load(String text) throws IOException {
        Files.writeString(folder.resolve(SettingsFile.NAME), text);
        return SettingsFile.load(null, folder);
    }
}
