package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.AwsError;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.port.ComputePort;
import dev.upshift.port.PortException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the adapter reads and sends through the real SDK is what the model behind the front has. */
class ComputeCallsTest extends WithFront {
    private final ComputePort compute = session.compute();

    @Test
    void readsEveryField() {
        assertThat(compute.groupDetail("general")).isEqualTo(computeModel.groupDetail("general"));
        assertThat(compute.groupDetail("missing")).isEmpty();
        assertThat(compute.templateDetails("lt-0abc")).isEqualTo(computeModel.templateDetails("lt-0abc"));
        assertThat(compute.unmanagedMachines()).isEqualTo(computeModel.unmanagedMachines());
        assertThat(compute.selfManagedGroup("own")).isEqualTo(computeModel.selfManagedGroup("own"));
        assertThat(compute.healthyTargets("arn:targets")).isEqualTo(computeModel.healthyTargets("arn:targets"));
    }

    @Test
    void aSuccessorArrivesWithAllThatItsPredecessorHad() {
        Nodegroup group = model.nodegroup("general").orElseThrow();
        GroupDetail detail = computeModel.groupDetail("general").orElseThrow();

        compute.createNodegroup(group, detail, TOKEN);

        List<Object> sent = computeModel.changes.get(0);
        assertThat(sent.get(0))
                .usingRecursiveComparison()
                .ignoringFields("status", "healthIssues")
                .isEqualTo(group);
        assertThat(sent).endsWith(detail, TOKEN);
    }

    @Test
    void withACustomAmiItSendsNothingThatTheTemplateDecides() {
        compute.createNodegroup(
                model.nodegroup("custom").orElseThrow(),
                computeModel.groupDetail("custom").orElseThrow(),
                TOKEN);

        assertThat(front.calls("eks:CreateNodegroup").get(0).input().propertyNames())
                .contains("launchTemplate")
                .doesNotContain("amiType", "version", "releaseVersion", "instanceTypes", "diskSize", "remoteAccess");
    }

    @Test
    void sendsTheOtherChanges() {
        compute.deleteNodegroup("general");
        compute.deleteFargateProfile("jobs");
        compute.configureSelfManagedGroup("own", 4, 6, 3);
        compute.terminate("i-7", true);

        assertThat(computeModel.changes)
                .containsExactly(
                        List.of("group", "general"),
                        List.of("profile", "jobs"),
                        List.of("own", 4L, 6, 3),
                        List.of("i-7", true));
    }

    @Test
    void aScalingActivityIsWaitedFor() {
        faults.fail(
                "autoscaling:TerminateInstanceInAutoScalingGroup",
                1,
                new AwsError(400, "ScalingActivityInProgress", "Activity 1 is in progress."));

        assertThat(failureOf(() -> compute.terminate("i-1", false)).kind()).isEqualTo(PortException.Kind.BUSY);
    }
}
