package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.port.PortException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the adapter reads and sends through the real SDK is what the model behind the front has. */
class ComputeCallsTest extends WithFront {

    @Test
    void readsEveryField() {
        assertThat(session.eks().groupDetail("general")).isEqualTo(model.groupDetail("general"));
        assertThat(session.eks().groupDetail("missing")).isEmpty();
        assertThat(session.ec2().templateDetails("lt-0abc")).isEqualTo(model.templateDetails("lt-0abc"));
        assertThat(session.ec2().unmanagedMachines()).isEqualTo(model.unmanagedMachines());
        assertThat(session.autoScaling().selfManagedGroup("own")).isEqualTo(model.selfManagedGroup("own"));
        assertThat(session.elb().healthyTargets("arn:targets")).isEqualTo(model.healthyTargets("arn:targets"));
    }

    @Test
    void aSuccessorArrivesWithAllThatItsPredecessorHad() {
        Nodegroup group = model.nodegroup("general").orElseThrow();
        GroupDetail detail = model.groupDetail("general").orElseThrow();

        session.eks().createNodegroup(group, detail, TOKEN);

        List<Object> sent = model.changes.get(0);
        assertThat(sent.get(0))
                .usingRecursiveComparison()
                .ignoringFields("status", "healthIssues")
                .isEqualTo(group);
        assertThat(sent).endsWith(detail, TOKEN);
    }

    @Test
    void withACustomAmiItSendsNothingThatTheTemplateDecides() {
        session.eks()
                .createNodegroup(
                        model.nodegroup("custom").orElseThrow(),
                        model.groupDetail("custom").orElseThrow(),
                        TOKEN);

        assertThat(front.calls("eks:CreateNodegroup").get(0).input().propertyNames())
                .contains("launchTemplate")
                .doesNotContain("amiType", "version", "releaseVersion", "instanceTypes", "diskSize", "remoteAccess");
    }

    @Test
    void sendsTheOtherChanges() {
        session.eks().deleteNodegroup("general");
        session.eks().deleteFargateProfile("jobs");
        session.autoScaling().configureSelfManagedGroup("own", 4, 6, 3);
        session.autoScaling().terminate("i-7", true);

        assertThat(model.changes)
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

        assertThat(failureOf(() -> session.autoScaling().terminate("i-1", false))
                        .kind())
                .isEqualTo(PortException.Kind.BUSY);
    }
}
