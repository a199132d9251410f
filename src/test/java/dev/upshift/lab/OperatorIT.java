package dev.upshift.lab;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.cluster.DatabaseOperator;
import dev.upshift.lab.tool.Tool;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The packaged tool, with only the least roles, moves a database whose primary no eviction may touch. */
class OperatorIT {
    private final ClusterSpec shop = ClusterSpec.cluster("shop", "1.32")
            .zones(2)
            .with(GroupSpec.named("old").nodes(3).amazonLinux2());

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path folder;

    @Test
    void upshiftsOwnDrainAndThenANodeGroupUpdateEachLetTheOperatorSwitchOver() {
        try (Lab lab = Lab.start(shop, folder);
                DatabaseOperator database =
                        DatabaseOperator.start(lab.controlPlane().api(), "db", "orders", 3)) {
            lab.grantRightsToApply();
            Tool tool = lab.tool("operator");

            tool.run("plan upgrade --cluster shop --to 1.33 --replace-nodegroup old --save plan.json " + Lab.AS_OF)
                    .expect(0);
            tool.run("apply plan.json --all-stages " + Lab.BRISKLY + " " + Lab.AS_OF)
                    .expect(0);

            assertThat(lab.eks().nodegroupNames()).containsExactly("old-al2023");
            assertThat(database.switchovers()).isGreaterThanOrEqualTo(2);
            assertThat(database.primaryWasLost()).isFalse();
            assertThat(database.isHealthy()).isTrue();
        }
    }
}
