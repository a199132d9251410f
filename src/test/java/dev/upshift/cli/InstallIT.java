package dev.upshift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.manifest.Samples;
import dev.upshift.process.Program;
import dev.upshift.store.ToolVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive, unpacked as a user would, away from the checkout. */
class InstallIT {
    private static final String RELEASE = "upshift-" + ToolVersion.get();

    @TempDir
    private static Path folder;

    private static Path home;

    @BeforeAll
    static void unpack() throws IOException {
        home = unpackInto("my tools");
        Files.createSymbolicLink(folder.resolve("upshift"), folder.relativize(home.resolve("bin/upshift")));
    }

    private static Path unpackInto(String name) throws IOException {
        Path parent = Files.createDirectories(folder.resolve(name));
        assertThat(Program.of(List.of("tar", "-xzf", "target/" + RELEASE + ".tar.gz", "-C", parent.toString()))
                        .run(Duration.ofMinutes(1))
                        .exit())
                .isZero();
        return parent.resolve(RELEASE);
    }

    private static Program.Ended run(Map<String, String> variables, String... arguments) throws IOException {
        return Program.of(Stream.concat(Stream.of(folder.resolve("upshift").toString()), Stream.of(arguments))
                        .toList())
                .with(environment -> environment.put(
                        "XDG_CACHE_HOME", folder.resolve("cache").toString()))
                .with(environment -> environment.putAll(variables))
                .run(Duration.ofMinutes(2));
    }

    @Test
    void theDemoRunsWithNowhereToWriteAndLeavesTheInstallationAlone() throws IOException {
        Program.Ended demo = run(Map.of("XDG_CACHE_HOME", "/dev/null/cache"), "demo");

        assertThat(demo.exit()).as(demo.errors()).isZero();
        assertThat(home.toFile().list())
                .containsExactlyInAnyOrder(
                        "bin",
                        "lib",
                        "upshift.jar",
                        "LICENSE",
                        "CHANGELOG.md",
                        "licenses",
                        "completions",
                        "README.md",
                        "docs",
                        "schemas");
    }

    @Test
    void everyLibraryHasItsLicence() throws IOException {
        String licences = Files.readString(home.resolve("licenses/THIRD-PARTY.txt"));

        assertThat(home.resolve("lib").toFile().list())
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(licences).contains(":" + jar.replaceFirst("-\\d[\\d.]*\\.jar", ":")));
    }

    @Test
    void bashCompletesAFlag() throws IOException {
        String script =
                "source \"$0\"; COMP_LINE='upshift plan upgrade --stra'; COMP_WORDS=($COMP_LINE); COMP_CWORD=3; _complete_upshift; echo \"${COMPREPLY[@]}\"";

        assertThat(Program.of(List.of(
                                "bash",
                                "-c",
                                script,
                                home.resolve("completions/upshift.bash").toString()))
                        .run(Duration.ofMinutes(1))
                        .text())
                .isEqualTo("--strategy\n");
    }

    @Test
    void helpAndScanLoadNoClient() throws IOException {
        Path manifest =
                Files.writeString(folder.resolve("a.yaml"), "{apiVersion: v1, kind: Namespace, metadata: {name: a}}");
        for (List<String> command : List.of(List.of("--help"), List.of("scan", manifest.toString(), "--to", "1.36"))) {
            assertThat(run(Map.of("UPSHIFT_JAVA_OPTS", "-Xlog:class+load"), command.toArray(String[]::new))
                            .text())
                    .contains("dev.upshift.cli.Main")
                    .doesNotContain("software.amazon", "io.fabric8");
        }
    }

    @Test
    void aScanStartsFromTheArchiveOfClasses() throws IOException {
        Path manifest = Files.writeString(folder.resolve("b.yaml"), Samples.OLD_JOB);
        // Java 17 archives nothing from a path with a space.
        Map<String, String> variables =
                Map.of("UPSHIFT_HOME", unpackInto("plain").toString(), "UPSHIFT_JAVA_OPTS", "-Xlog:class+load");

        assertThat(run(variables, "scan", manifest.toString(), "--to", "1.36").text())
                .contains("dev.upshift.cli.inspect.ScanCommand source: shared objects file", "removed-api");
    }

    @ParameterizedTest
    @CsvSource({"1.8.0_402, Java 8", "11.0.2, Java 11"})
    void tooOldAJavaGetsOneLine(String version, String named) throws IOException {
        Path java = Files.createDirectories(folder.resolve(version + "/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\" 2024-01-16' >&2\n")
                .toFile()
                .setExecutable(true);

        Program.Ended refusal = run(Map.of("JAVA_HOME", folder.resolve(version).toString()), "demo");

        assertThat(refusal.exit()).isEqualTo(2);
        assertThat(refusal.errors().lines()).singleElement().asString().contains("Java 17 or later", named);
    }
}
