package dev.upshift.proof.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.proof.fixture.MemoryFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Plays untidy maintenance windows through the command line. {@code -Dupshift.seeds=1-2000} plays other seeds than the
 * quick set, and {@code -Dupshift.seeds=17} plays one. The counts of what came about go to {@code target/windows.txt}.
 */
@Tag("slow")
class MaintenanceWindowTest {
    private static final int QUICK_SET = 80;
    private static final int FAILURES_IN_FULL = 3;
    private static final Path REPORT = Path.of("target", "windows.txt");

    @TempDir
    private Path folder;

    private final Map<String, Integer> covered = new TreeMap<>();

    @Test
    void noWindowStrandsTheClusterOrHidesAChange() throws IOException {
        String[] range = System.getProperty("upshift.seeds", "1-" + QUICK_SET).split("-", 2);
        int first = Integer.parseInt(range[0]);
        int last = Integer.parseInt(range[range.length - 1]);
        List<String> failures = new ArrayList<>();
        for (int seed = first; seed <= last; seed++) {
            Path own = Files.createDirectory(folder.resolve("seed-" + seed));
            play(seed, own).ifPresent(failures::add);
            // Thousands of seeds would not fit in memory.
            MemoryFolders.delete(own);
        }
        Files.createDirectories(REPORT.getParent());
        Files.write(
                REPORT,
                Stream.concat(covered.entrySet().stream().map(Object::toString), failures.stream())
                        .toList());

        assertThat(failures.size())
                .as(
                        "windows that failed, all of which are in %s:%n%s",
                        REPORT, String.join("\n\n", failures.subList(0, Math.min(failures.size(), FAILURES_IN_FULL))))
                .isZero();
        if (last - first + 1 >= QUICK_SET) {
            assertThat(covered.keySet()).containsAll(situations());
        }
    }

    private Optional<String> play(int seed, Path own) throws IOException {
        List<String> played = new ArrayList<>();
        try {
            new Window(seed, own, played, situation -> covered.merge(situation, 1, Integer::sum)).play();
            return Optional.empty();
        } catch (AssertionError | RuntimeException failure) {
            return Optional.of("Seed %d: %s%nPlayed:%n    %s"
                    .formatted(
                            seed,
                            failure instanceof AssertionError
                                    ? failure.getMessage()
                                    : failure + " at " + List.of(failure.getStackTrace()),
                            String.join("\n    ", played)));
        }
    }

    /** A generator that no longer brings these about would pass without proving anything. */
    private static List<String> situations() {
        return Stream.of(
                        Stream.of(Mishap.Kind.values()).map(Mishap.Kind::name),
                        Stream.of(Colleague.Edit.values()).map(edit -> "edit of " + edit),
                        Stream.of("lockstep", "skew", "offline", "rollback", "replace-nodegroup", "canary")
                                .flatMap(kind -> Stream.of(kind + " finished", kind + " left changes")),
                        Stream.of(
                                        "supersede",
                                        "abandon with the plan",
                                        "abandon with another plan",
                                        "abandon with a target",
                                        "restore without the Lease",
                                        "go on")
                                .flatMap(move -> Stream.of(move + " while down", move + " while changed")),
                        Stream.of(
                                "CHECK_BAD exit 3",
                                "CHECK_UNKNOWN exit 5",
                                "APP_BREAKS exit 3",
                                "going back while unhealthy"),
                        Stream.of(
                                "deadline",
                                "until",
                                "plan file lost",
                                "Lease deleted between runs",
                                "Karpenter down",
                                "canary undone"))
                .flatMap(names -> names)
                .toList();
    }
}
