package dev.upshift.proof.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.cli.Main;
import dev.upshift.cli.support.Terminal;
import dev.upshift.model.KubeVersion;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.proof.monitor.Interceptor;
import dev.upshift.proof.monitor.KillSwitch;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.Mishap;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sandboxes under monitors, against which whole {@code fleet} command lines are run. The campaign's folder is {@code camp}. */
final class FleetScene {
    static final String APPLY = "upshift fleet apply camp --yes --poll-interval 2m --lock-duration 6m";

    final Map<String, WatchedCluster> clusters = new LinkedHashMap<>();

    /** Commands find no sandbox under these names. */
    final Set<String> unreachable = new HashSet<>();

    final List<String> played;
    private final Path folder;

    private final Path boxes;

    FleetScene(Path folder, List<String> played) {
        this(folder, folder, played);
    }

    /** @param boxes the folder under which plans name the sandboxes */
    FleetScene(Path folder, Path boxes, List<String> played) {
        this.folder = folder;
        this.boxes = boxes;
        this.played = played;
    }

    FleetScene with(String name, Sandbox sandbox) {
        return with(name, sandbox, new UserValues(sandbox));
    }

    FleetScene with(String name, Sandbox sandbox, UserValues values) {
        clusters.put(name, new WatchedCluster(sandbox, values, folder, boxes.resolve(name), played));
        return this;
    }

    /** @param waves each lists its clusters' names, with spaces between them; they are named wave1, wave2 and so on */
    FleetScene plan(String to, String strategy, String soak, String... waves) {
        StringBuilder file = new StringBuilder("waves:\n");
        for (int index = 0; index < waves.length; index++) {
            String members = Stream.of(waves[index].split(" "))
                    .map(name -> "{sandbox: " + name + "}")
                    .collect(Collectors.joining(", "));
            file.append("- {name: wave%d, soak: %s, clusters: [%s]}\n".formatted(index + 1, soak, members));
        }
        write("fleet.yaml", file.toString());
        expect(0, "upshift fleet plan fleet.yaml --save camp --to " + to + " --strategy " + strategy);
        clusters.values().forEach(cluster -> cluster.monitor.allow(strategy.equals("offline"), false));
        return this;
    }

    /** Other clusters in the same state, with the same campaign. */
    FleetScene copy() {
        FleetScene copy = new FleetScene(folder, boxes, played);
        clusters.forEach((name, cluster) -> copy.clusters.put(name, cluster.copy()));
        return copy;
    }

    Sandbox sandbox(String name) {
        return Objects.requireNonNull(clusters.get(name)).sandbox;
    }

    KubeVersion version(String name) {
        return new ActualCluster(sandbox(name).ports()).controlPlane();
    }

    String versions() {
        return clusters.keySet().stream()
                .map(name -> name + " " + version(name))
                .collect(Collectors.joining(", "));
    }

    Ending expect(int exit, String line) {
        Ending ending = run(line);
        assertThat(ending.exit()).as(ending.output()).isEqualTo(exit);
        return ending;
    }

    Ending run(String line) {
        String first = clusters.keySet().iterator().next();
        return run(line, first, Mishap.none(sandbox(first)));
    }

    /** The mishap strikes in the work on one cluster. A kill or a signal is for the whole process. */
    Ending run(String line, String victim, Mishap mishap) {
        StringWriter out = new StringWriter();
        StringWriter screen = new StringWriter();
        boolean json = line.contains(" -o json");
        Terminal terminal = new Terminal(
                InputStream.nullInputStream(),
                new PrintWriter(json ? out : screen),
                new PrintWriter(screen),
                Set.of(),
                Map.of(),
                folder);
        Interceptor bystander = call -> {
            if (hasKilled(mishap)) {
                throw new KillSwitch.Killed();
            }
            return call.proceed();
        };
        List<SandboxDirectory.Mount> mounts = new ArrayList<>();
        clusters.forEach((name, cluster) -> {
            if (!unreachable.contains(name)) {
                Interceptor interceptor = name.equals(victim) ? mishap : bystander;
                mounts.add(SandboxDirectory.mount(
                        boxes.resolve(name), cluster.sandbox, () -> interceptor.around(cluster.monitor.newRun())));
            }
        });
        int exit;
        try {
            exit = Main.run(
                    terminal,
                    mishap.signal(),
                    Stream.of(line.split(" ")).skip(1).toArray(String[]::new));
        } finally {
            mounts.forEach(SandboxDirectory.Mount::close);
            clusters.values().forEach(cluster -> cluster.sandbox.faults().clear());
        }
        String struck = mishap.struck().isEmpty() ? "" : mishap + " in " + victim;
        played.add(line.replace(folder + "/", "") + struck + " -> " + exit + ", " + versions());
        if (hasKilled(mishap)) {
            return Ending.ofText(Ending.KILLED, "");
        }
        assertThat(screen.toString()).doesNotContain("hit an unexpected error");
        if (!json) {
            return Ending.ofText(exit, screen.toString());
        }
        String last = out.toString().lines().reduce("{}", (earlier, later) -> later);
        return Ending.ofJson(exit, last, last);
    }

    private static boolean hasKilled(Mishap mishap) {
        return mishap.struck().filter(Mishap.Kind.KILL::equals).isPresent();
    }

    /** Does nothing unless the wave soaks. */
    void endSoak(String wave) {
        String name = "camp/" + wave + ".soak.json";
        if (Files.exists(folder.resolve(name))) {
            write(name, read(name).replaceFirst("\"since\": \"\\d{4}", "\"since\": \"2001"));
        }
    }

    String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(String name, String content) {
        try {
            Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void delete(String name) {
        try {
            Files.deleteIfExists(folder.resolve(name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
