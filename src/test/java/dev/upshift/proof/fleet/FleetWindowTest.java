package dev.upshift.proof.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays untidy maintenance windows over a fleet, through the command line. {@code -Dupshift.fleetSeeds=1-300} plays other
 * seeds than the quick set. What came about, and every failure, goes to {@code target/fleet-windows.txt}. A seed fixes
 * every choice, but not how far the other clusters have got when a run with {@code --parallel} is cut off.
 */
@Tag("slow")
class FleetWindowTest {
    private static final int QUICK_SET = 18;
    private static final Path REPORT = Path.of("target", "fleet-windows.txt");

    @TempDir
    private Path folder;

    @Test
    void noWindowStrandsAClusterOrLetsOneRunAhead() throws IOException {
        String[] range =
                System.getProperty("upshift.fleetSeeds", "1-" + QUICK_SET).split("-", 2);
        int first = Integer.parseInt(range[0]);
        int last = Integer.parseInt(range[range.length - 1]);
        Map<String, Integer> covered = new TreeMap<>();
        List<String> failures = new ArrayList<>();
        for (int seed = first; seed <= last; seed++) {
            List<String> played = new ArrayList<>();
            Path own = Files.createDirectory(folder.resolve("seed-" + seed));
            try {
                new FleetWindow(seed, own, played, situation -> covered.merge(situation, 1, Integer::sum)).play();
            } catch (AssertionError | RuntimeException failure) {
                failures.add("Seed %d: %s%nPlayed:%n    %s".formatted(seed, failure, String.join("\n    ", played)));
            }
        }
        Files.createDirectories(REPORT.getParent());
        Files.write(
                REPORT,
                Stream.concat(covered.entrySet().stream().map(Object::toString), failures.stream())
                        .toList());

        assertThat(failures.size())
                .as(() -> "windows that failed, all of which are in " + REPORT + ":\n" + failures.get(0))
                .isZero();
        if (last - first + 1 >= QUICK_SET) {
            // A generator that no longer brings these about would pass without proving anything.
            assertThat(covered)
                    .containsKeys(
                            "a kill",
                            "a fault",
                            "a deadline",
                            "abandon",
                            "go on",
                            "finished",
                            "a deleted Lease",
                            "a lost soak file",
                            "a colleague's edit",
                            "an unreachable cluster",
                            "one cluster ahead",
                            "lockstep restored",
                            "skew restored",
                            "offline restored while down");
        }
    }
}
