package dev.upshift.bench;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Times whole processes side by side. They take turns, so that a busy spell of the machine strikes them all. */
final class Race {
    static final String UPSHIFT = Path.of("upshift").toAbsolutePath().toString();
    private static final Map<String, String> NOWHERE = Map.of(
            "AWS_EC2_METADATA_DISABLED",
            "true",
            "AWS_ACCESS_KEY_ID",
            "test",
            "AWS_SECRET_ACCESS_KEY",
            "test",
            "AWS_ENDPOINT_URL",
            "http://127.0.0.1:1",
            "AWS_CONFIG_FILE",
            "/nonexistent",
            "AWS_SHARED_CREDENTIALS_FILE",
            "/nonexistent",
            "KUBECONFIG",
            "/nonexistent");

    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(NOWHERE);
    private final List<Runner> runners = new ArrayList<>();

    final class Runner {
        private final List<String> command;
        private final int exit;
        private final List<Double> seconds = new ArrayList<>();
        private int peakMegabytes;

        private Runner(List<String> command, int exit) {
            this.command = command;
            this.exit = exit;
        }

        /** A run that ends otherwise than it should ends the benchmark. */
        void once() throws IOException, InterruptedException {
            Path memory = folder.resolve("memory");
            ProcessBuilder builder = new ProcessBuilder(Stream.concat(
                                    Stream.of("time", "--quiet", "--format=%M", "--output=" + memory), command.stream())
                            .toList())
                    .directory(folder.toFile())
                    .redirectOutput(folder.resolve("out").toFile())
                    .redirectError(folder.resolve("err").toFile());
            builder.environment().putAll(environment);
            long start = System.nanoTime();
            int ended = builder.start().waitFor();
            seconds.add((System.nanoTime() - start) / 1e9);
            if (ended != exit) {
                throw new IllegalStateException(
                        command + " exited with " + ended + ": " + Files.readString(folder.resolve("err"))
                                + Files.readString(folder.resolve("out"))
                                        .lines()
                                        .limit(40)
                                        .collect(Collectors.joining("\n")));
            }
            peakMegabytes = Math.max(
                    peakMegabytes, Integer.parseInt(Files.readString(memory).strip()) / 1024);
        }

        double median() {
            return seconds.stream()
                    .sorted()
                    .skip(seconds.size() / 2)
                    .findFirst()
                    .orElseThrow();
        }

        void report(String work, Runner baseline, String against) {
            Benchmarks.say(
                    "%s: %.2f times %s (%.2f s against %.2f s), %d MB at the peak",
                    work, median() / baseline.median(), against, median(), baseline.median(), peakMegabytes);
        }

        /** @param target the highest ratio that meets it */
        void report(String work, Runner baseline, String against, double target) {
            report(work, baseline, against);
            Benchmarks.say(
                    "  The target of at most %s is %s.",
                    BigDecimal.valueOf(target).stripTrailingZeros().toPlainString(),
                    median() <= target * baseline.median() ? "met" : "missed");
        }
    }

    Race(Path folder) {
        this.folder = folder;
    }

    Race with(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    Runner upshift(String words, int exit) {
        return add(
                Stream.concat(Stream.of(UPSHIFT), Stream.of(words.split(" "))).toList(), exit);
    }

    Runner add(List<String> command, int exit) {
        runners.add(new Runner(command, exit));
        return runners.get(runners.size() - 1);
    }

    void run(int rounds) throws IOException, InterruptedException {
        for (int round = 0; round < rounds; round++) {
            for (Runner runner : runners) {
                runner.once();
            }
        }
    }
}
