package dev.upshift.proof.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Status;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.MigrationAction;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FargateCanaryTest {
    @Test
    void theCanaryNeverWearsLabelsThatWouldDrawAServicesTraffic() {
        assertThat(labelsUnder(Map.of("compute", "server*"))).isEqualTo(Map.of("compute", "serverless"));
        assertThat(labelsUnder(Map.of("app", "web"))).isEmpty();
    }

    private static Map<String, String> labelsUnder(Map<String, String> selected) {
        Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.34")
                .with(GroupSpec.named("general"))
                .with(new FargateProfile("apps", Status.ACTIVE, List.of(new FargateProfile.Selector("shop", selected))))
                .with(WorkloadSpec.deployment("shop", "web").label("compute", "serverless"))
                .loadBalancer("shop", "web", "web.example"));
        return Trial.planning(sandbox.ports(), Settings.DEFAULTS)
                .leaveFargate(LeaveFargateTest.EXIT)
                .plan()
                .actions(MigrationAction.SetCanary.class)
                .findFirst()
                .orElseThrow()
                .canary()
                .labels();
    }
}
