package dev.upshift.proof.rollback;

import static dev.upshift.proof.fixture.Refusal.blockersOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.port.RequestToken;
import dev.upshift.proof.fixture.Trial;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rollback stops a Fargate workload only if its pods are too new, and only with consent. */
class FargateRollbackTest {
    private static final ObjectRef WORKER = ObjectRef.of("Deployment", "jobs", "worker");

    private final Sandbox sandbox = Sandbox.of(ClusterSpec.cluster("shop", "1.35")
            .with(GroupSpec.named("general").zones(1).nodes(1))
            .fargateProfile("jobs", "jobs")
            .with(WorkloadSpec.deployment("jobs", "worker").replicas(1)));

    @TempDir
    private Path folder;

    @Test
    void aPodAtTheNewVersionBlocksUntilItsWorkloadMayBeStopped() {
        new Trial(sandbox, List.of(), ports -> Trial.plan(ports, "1.36", Settings.DEFAULTS), folder).finish();

        assertThat(blockersOf(this::rollback))
                .extracting(each -> each.rule().text(), Finding::object)
                .containsExactly(tuple("rollback-fargate", WORKER));
        assertThat(rollback(RollbackTest.STOP_WORKER).actions(Action.ScaleWorkload.class))
                .containsExactly(new Action.ScaleWorkload(WORKER, 0), new Action.ScaleWorkload(WORKER, 1));
    }

    @Test
    void aPodThatIsStillAtTheOldVersionKeepsRunning() {
        sandbox.ports().eks().updateClusterVersion(KubeVersion.parse("1.36"), false, new RequestToken("up"));
        sandbox.sleep(Duration.ofHours(1));

        Plan plan = rollback();

        assertThat(plan.findings()).extracting(each -> each.rule().text()).doesNotContain("rollback-fargate");
        assertThat(plan.actions(Action.ScaleWorkload.class)).isEmpty();
    }

    private Plan rollback(Consent... consents) {
        return Trial.planning(sandbox.ports(), Settings.DEFAULTS, consents)
                .rollback(KubeVersion.parse("1.35"))
                .plan();
    }
}
