package dev.upshift.proof.fleet;

import static dev.upshift.proof.fleet.FleetScene.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.plan.PlanFile;
import dev.upshift.proof.window.Ending;
import dev.upshift.proof.window.UserValues;
import dev.upshift.proof.window.WatchedCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.SandboxDirectory;
import dev.upshift.sandbox.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runs of {@code ReleasedRunsTest}, as the second wave of a campaign whose first wave has yet to start. */
class ReleasedCampaignsTest {
    private static final Path SAMPLES = Path.of("src/test/resources/formats/v1");
    private static final String RUN = APPLY + " --as-of 2026-12-01";

    @TempDir
    private Path folder;

    @ParameterizedTest(name = "{0}, the Lease is deleted: {1}")
    @CsvSource({"paused-offline,false", "paused-offline,true", "paused-lockstep,false", "paused-lockstep,true"})
    void isResumedOrAbandoned(String sample, boolean deletesLease) throws IOException {
        FleetScene fleet = campaignOf(sample);
        if (deletesLease) {
            fleet.sandbox("box").fleet().deleteLease();
        }
        // The first wave cannot be read, and so holds back whatever is not a resumption.
        Ending dryRun = fleet.expect(2, RUN + " --dry-run");
        assertThat(dryRun.down()).isEqualTo(sample.equals("paused-offline"));
        assertThat(dryRun.output()).containsPattern("box +paused");

        FleetScene abandoned = fleet.copy();
        assertThat(abandoned.expect(2, dryRun.restore().orElseThrow()).changes())
                .isEmpty();
        abandoned.clusters.values().forEach(WatchedCluster::requireServing);

        assertThat(fleet.expect(2, RUN).output()).containsPattern("box +done");
        assertThat(fleet.versions()).isEqualTo("box 1.33");
        fleet.clusters.values().forEach(WatchedCluster::requireServing);
    }

    private FleetScene campaignOf(String sample) throws IOException {
        Path camp = Files.createDirectory(folder.resolve("camp"));
        Path plan = Files.copy(SAMPLES.resolve(sample).resolve("plan.json"), camp.resolve("box.plan.json"));
        Files.copy(SAMPLES.resolve("journal.jsonl"), camp.resolve("box.plan.json.journal.jsonl"));
        String digest = PlanFile.read(plan).digest();
        Files.writeString(
                camp.resolve("campaign.json"),
                Files.readString(SAMPLES.resolve("campaign.json"))
                        .replace("prod", "box")
                        .replace("1.34", "1.33")
                        .replace("staging.plan.json", "box.plan.json")
                        .replaceAll("[0-9a-f]{64}", digest));

        Sandbox sandbox = SandboxDirectory.read(SAMPLES.resolve(sample));
        Sandbox before = Sandbox.of(Scenario.CONTROLLERS.spec());
        before.fleet().setInventory(sandbox.fleet().save().inventory());
        FleetScene fleet = new FleetScene(folder, Path.of("/srv/shop"), new ArrayList<>())
                .with("box", sandbox, new UserValues(before));
        fleet.clusters.get("box").monitor.allow(sample.equals("paused-offline"), false);
        return fleet;
    }
}
