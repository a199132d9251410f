package dev.upshift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.store.ToolVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script at the top of the checkout. Maven is played by a script that notes each build and copies the real jar. */
class LauncherIT {
    @TempDir
    private Path folder;

    @Test
    void buildsWhenTheSourcesChangeAndWorksThroughASymlinkFromAPathWithSpaces() throws Exception {
        Path checkout = Files.createDirectories(folder.resolve("my checkout"));
        Files.copy(Path.of("upshift"), checkout.resolve("upshift"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.copy(Path.of("pom.xml"), checkout.resolve("pom.xml"));
        Path source = Files.writeString(
                Files.createDirectories(checkout.resolve("src/main")).resolve("Some File.java"), "one");
        Path launcher = Path.of("src/main/dist/bin/upshift");
        Files.createDirectories(checkout.resolve(launcher).getParent());
        Files.copy(launcher, checkout.resolve(launcher), StandardCopyOption.COPY_ATTRIBUTES);
        Path bin = Files.createDirectories(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("upshift"), Path.of("../my checkout/upshift"));
        Files.writeString(bin.resolve("mvn"), """
                #!/bin/sh
                echo build noise
                mkdir -p target && cp "$BUILT/upshift.jar" target && ln -sfn "$BUILT/lib" target/lib
                """).toFile().setExecutable(true);

        assertThat(builds(bin)).as("the first time").isTrue();
        assertThat(builds(bin)).as("with nothing changed").isFalse();
        Files.writeString(source, "two");
        assertThat(builds(bin)).as("after an edit").isTrue();
        Files.delete(source);
        assertThat(builds(bin)).as("after a deletion").isTrue();
    }

    private boolean builds(Path bin) throws IOException, InterruptedException {
        Path err = folder.resolve("err");
        ProcessBuilder builder = new ProcessBuilder(bin.resolve("upshift").toString(), "--version")
                .directory(folder.toFile())
                .redirectError(err.toFile());
        builder.environment().merge("PATH", bin.toString(), (path, ours) -> ours + File.pathSeparator + path);
        builder.environment().put("BUILT", Path.of("target").toAbsolutePath().toString());
        builder.environment().put("XDG_CACHE_HOME", "/dev/null/cache");
        Process process = builder.start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo("upshift " + ToolVersion.get() + "\n");
        assertThat(process.waitFor()).isZero();
        return Files.readString(err).contains("build noise");
    }
}
