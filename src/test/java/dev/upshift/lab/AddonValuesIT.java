package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.tool.Tool;
import dev.upshift.sandbox.RecordedAddons;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The packaged tool reads recorded add-on versions and schemas in AWS's wire format. */
class AddonValuesIT {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void aKeyThatThePinnedVersionHasLostStopsCheckAndPlanAlike() throws IOException {
        ClusterSpec spec = RecordedAddons.addTo(ClusterSpec.cluster("shop", "1.32")
                .zones(1)
                .with(GroupSpec.named("general").nodes(2)));
        Path settings = Files.writeString(
                folder.resolve("pinned.yaml"), "addons: {pins: {aws-efs-csi-driver: v3.4.1-eksbuild.1}}");
        try (Lab lab = Lab.start(spec, folder)) {
            lab.grantRightsToApply();
            Tool tool = lab.tool("operator");
            String goal = " --cluster shop --to 1.34 " + Lab.AS_OF;

            tool.run("check" + goal).expect(0);
            assertThat(lab.aws().calls("eks:DescribeAddonConfiguration")).hasSizeBetween(1, 30);

            for (String command : List.of("check", "plan upgrade")) {
                assertThat(tool.run(command + goal + " --config", settings)
                                .expect(3)
                                .all())
                        .contains("addon-values-rejected", "node.updateStrategy")
                        .doesNotContain("OnDelete");
            }
        }
    }
}
