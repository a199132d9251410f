package dev.upshift.bench;

import dev.upshift.lab.aws.ManyClusters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** {@code fleet status} on 200 clusters of one account and Region, with 100 ms added to each call. */
final class FleetRead implements Benchmarks.Benchmark {
    private static final Duration LATENCY = Duration.ofMillis(100);

    @Override
    public void run(Path folder) throws IOException, InterruptedException {
        for (int size : List.of(1, 200)) {
            Files.writeString(
                    folder.resolve(size + ".yaml"),
                    IntStream.range(0, size)
                            .mapToObj("  - {cluster: c%d, region: eu-west-1}\n"::formatted)
                            .collect(Collectors.joining("", "waves:\n- name: all\n  clusters:\n", "")));
        }
        try (ManyClusters open = new ManyClusters(LATENCY, Integer.MAX_VALUE);
                ManyClusters limited = new ManyClusters(LATENCY, 100)) {
            Race race = new Race(folder).with(open.environment());
            Race.Runner one = race.upshift("fleet status 1.yaml", 0);
            Race.Runner all = race.upshift("fleet status 200.yaml", 0);
            race.run(5);
            all.report("fleet status on 200 clusters", one, "one");

            Race.Runner throttled = new Race(folder).with(limited.environment()).upshift("fleet status 200.yaml", 0);
            throttled.once();
            throttled.report("the same at 100 calls a second, with " + limited.throttled() + " throttled", one, "one");
        }
    }
}
