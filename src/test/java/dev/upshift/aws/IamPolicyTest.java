package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.app.Permissions;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.IamPort;
import dev.upshift.port.QuotasPort;
import dev.upshift.port.SsmPort;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The two policies of {@code iam-policy} allow what the adapter calls, and nothing more. */
class IamPolicyTest extends WithFront {
    private static final List<Object> SAMPLES = List.of(
            "cluster-1",
            List.of("m5.large"),
            Set.of(new QuotasPort.QuotaKey(QuotaClass.STANDARD, CapacityType.ON_DEMAND)),
            CannedAws.V1_33,
            CannedAws.COREDNS,
            CannedAws.TEMPLATE,
            TOKEN,
            new Nodegroup.Scaling(0, 1, 0),
            new Reservation.Request("m5.large", "eu-west-1a", 1, Reservation.PROBE, CannedAws.NOON),
            new CannedAws().nodegroup("general").orElseThrow(),
            new CannedAws().groupDetail("general").orElseThrow(),
            UpdateSubject.CLUSTER,
            ObjectRef.of("Deployment", "kube-system", "karpenter"),
            UpdateConfig.EKS_DEFAULT,
            new AmiType("AL2023_x86_64_STANDARD"),
            new EksPort.NodegroupVersionRequest("general", CannedAws.V1_33, null, null, false),
            new EksPort.AddonRequest("coredns", CannedAws.COREDNS, EksPort.Conflicts.PRESERVE, null, null));

    @Test
    void thePolicyForReadingAllowsTheReadsAndNothingElse() {
        faults.onlyDefaultQuotas();
        front.iam().attach(policy(false));
        calls().filter(call -> !onlyApplyMakes(call) && !call.method().getName().equals("publishesAmi"))
                .forEach(call -> call.make(SAMPLES));
        session.ssm().publishesAmi("/aws/service/bottlerocket/aws-k8s-1.33/x86_64/1.40.0/image_id");
        session.autoScaling().scalingGroup("general");
        session.autoScaling().scalingGroupSettings("general");

        assertThat(front.iam().denials()).isEmpty();
        assertThat(actions(false))
                .containsExactlyInAnyOrderElementsOf(front.iam().checked());
    }

    @Test
    void thePolicyForApplyingAllowsAllThatAwsChecksForTheChangesAndNothingElse() {
        front.iam().attach(policy(true));
        calls().filter(call -> onlyApplyMakes(call) && !call.method().getName().equals("attach"))
                .forEach(call -> call.make(SAMPLES));
        Stream.of(TrafficSource.Kind.values())
                .forEach(kind -> session.autoScaling().attach("eks-general", new TrafficSource(kind, "web")));
        Set<String> actions = new TreeSet<>(front.iam().checked());
        actions.addAll(actions(false));

        assertThat(front.iam().denials()).isEmpty();
        assertThat(actions(true)).containsExactlyInAnyOrderElementsOf(actions);
    }

    private JsonNode policy(boolean applies) {
        return Permissions.of(
                        new Permissions.Need(applies, true, List.of()),
                        new Permissions.Scope(front.clusterName(), "aws", List.of()))
                .iam();
    }

    private Stream<PortCall> calls() {
        return Stream.of(
                        PortCall.allOf(EksPort.Writer.class, eks),
                        PortCall.allOf(Ec2Port.Writer.class, ec2),
                        PortCall.allOf(AutoScalingPort.Writer.class, session.autoScaling()),
                        PortCall.allOf(ElbPort.class, session.elb()),
                        PortCall.allOf(IamPort.class, session.iam()),
                        PortCall.allOf(SsmPort.class, session.ssm()),
                        PortCall.allOf(QuotasPort.class, session.quotas()))
                .flatMap(Function.identity());
    }

    private static boolean onlyApplyMakes(PortCall call) {
        return call.changes() || call.method().getName().equals("startInsightsRefresh");
    }

    private List<String> actions(boolean applies) {
        return policy(applies).findValues("Action").stream()
                .flatMap(JsonNode::valueStream)
                .map(JsonNode::asString)
                .toList();
    }
}
