package dev.upshift.proof.health;

import static dev.upshift.proof.health.Applications.API;
import static dev.upshift.proof.health.Applications.OLD;
import static dev.upshift.proof.health.Applications.crashOnNewNodes;
import static dev.upshift.proof.health.Applications.twoGroups;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lines that a stopped run prints work when they are pasted. */
class WaysOutTest {
    @TempDir
    private Path folder;

    private final Sandbox sandbox = Sandbox.of(twoGroups());
    private WatchedCluster cluster;
    private List<String> printed;

    @BeforeEach
    void stopAnUpgrade() throws IOException {
        Path box = folder.resolve("box");
        Files.writeString(folder.resolve("own.yaml"), "ignores: []\n");
        cluster = new WatchedCluster(sandbox, new UserValues(sandbox), folder, box, new ArrayList<>());
        run(0, "upshift plan upgrade --to 1.34 --save up.json --sandbox " + box);
        crashOnNewNodes(sandbox, API);
        printed = run(3, "upshift apply up.json --yes --config own.yaml --poll-interval 20s")
                .lines()
                .dropWhile(line -> !line.startsWith("Go on:"))
                .map(line -> line.substring("Restore: ".length()))
                .toList();
    }

    private String run(int exit, String line) {
        Ending ending = cluster.run(line);
        assertThat(ending.exit()).as(ending.output()).isEqualTo(exit);
        return ending.output();
    }

    @Test
    void theIgnoreAcceptsTheDamage() throws IOException {
        assertThat(printed.get(2)).startsWith("- {rule: workload-unhealthy, object: \"Deployment/shop/api\",");
        Files.write(folder.resolve("own.yaml"), List.of("ignores:", printed.get(1), printed.get(2)));

        assertThat(run(0, printed.get(0))).contains("1.34, and verified");
    }

    @Test
    void theRollbackRepairsIt() {
        assertThat(printed).hasSize(5);
        cluster.monitor.allow(false, true);

        run(0, printed.get(3));

        assertThat(run(0, printed.get(4))).contains("recovered");
        assertThat(sandbox.ports().eks().cluster().version()).isEqualTo(OLD);
    }
}
