package dev.upshift.lab.cluster;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.KubeVersion;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Assumptions;

/** The lab's programs, installed from conda-forge into a cache outside the checkout. */
public final class Programs {
    private static final String ETCD = "3.4.16";
    private static final Map<String, String> KUBERNETES =
            Map.of("1.31", "1.31.4", "1.32", "1.32.3", "1.33", "1.33.4", "1.34", "1.34.3");

    private final Map<String, String> environment;

    Programs(Map<String, String> environment) {
        this.environment = environment;
    }

    public static Programs ofThisMachine() {
        return new Programs(System.getenv());
    }

    /** Installs what a control plane needs, for a test that will have no network. */
    public void installControlPlanes(KubeVersion... versions) {
        etcd();
        Arrays.stream(versions).forEach(this::kubernetes);
    }

    Path etcd() {
        return bin("etcd", ETCD).resolve("etcd");
    }

    /** The folder with the API server, the controller manager and the scheduler. */
    Path kubernetes(KubeVersion version) {
        String release = KUBERNETES.get(version.toString());
        return bin("kubernetes-server", requireNonNull(release, "The lab has no Kubernetes " + version));
    }

    /** The folder with a package's programs. Skips the test if it is not available, except under {@code CI=true}. */
    public Path bin(String name, String version) {
        Path cache = Path.of(environment.getOrDefault("XDG_CACHE_HOME", System.getProperty("user.home") + "/.cache"))
                .resolve("upshift/lab");
        Path prefix = cache.resolve(name + "-" + version);
        Path marker = prefix.resolve(".installed");
        if (!Files.exists(marker)) {
            install(micromamba(), name + "=" + version, marker);
        }
        return prefix.resolve("bin");
    }

    private Path micromamba() {
        Optional<Path> found = Arrays.stream(
                        environment.getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "micromamba"))
                .filter(Files::isExecutable)
                .findFirst();
        String why = "The lab installs etcd and Kubernetes with micromamba, which is not on the PATH.";
        if (found.isEmpty() && "true".equals(environment.get("CI"))) {
            throw new AssertionError(why);
        }
        return found.orElseGet(() -> Assumptions.abort(why));
    }

    /** The lock keeps two builds on one machine from installing into the same folder at once. */
    private static synchronized void install(Path micromamba, String spec, Path marker) {
        String prefix = marker.getParent().toString();
        Path lockFile = Path.of(prefix + ".lock");
        lockFile.getParent().toFile().mkdirs();
        try (FileChannel lock = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(marker)) {
                List<String> create =
                        List.of("create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", spec);
                run(micromamba, create, Path.of(prefix + ".log"));
                Files.createFile(marker);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void run(Path program, List<String> arguments, Path log) {
        try (Child child = Child.start(program, arguments, log)) {
            assertThat(child.awaitExit(Duration.ofMinutes(10)))
                    .as(child::logTail)
                    .isZero();
        }
    }
}
