package dev.upshift.aws;

import static dev.upshift.aws.CannedAws.V1_33;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.upshift.aws.client.Clients;
import dev.upshift.lab.aws.AwsFront;
import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.QuotaClass;
import dev.upshift.port.EksPort;
import dev.upshift.port.PortException;
import dev.upshift.port.PortException.Kind;
import dev.upshift.port.QuotasPort;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

class FailuresTest extends WithFront {
    private static final String HOP = "eks:UpdateClusterVersion";
    private static final String ROLE = "arn:aws:iam::111122223333:role/upgrader";

    static List<String> oneActionOfEachService() {
        return List.of(
                "eks:ListAddons",
                "ec2:DescribeSubnets",
                "ssm:GetParameter",
                "servicequotas:GetServiceQuota",
                "sts:AssumeRole");
    }

    @ParameterizedTest
    @MethodSource("oneActionOfEachService")
    void throttlingIsRetried(String action) {
        faults.throttle(action, Clients.MAX_ATTEMPTS - 1);

        call(action);

        assertThat(front.calls(action)).hasSizeGreaterThanOrEqualTo(Clients.MAX_ATTEMPTS);
    }

    @ParameterizedTest
    @MethodSource("oneActionOfEachService")
    void throttlingThatGoesOnIsLeftForTheCallerToWaitOut(String action) {
        faults.throttle(action, 100);

        assertThat(failureOf(() -> call(action)))
                .hasMessageContaining(action)
                .returns(Kind.UNAVAILABLE, PortException::kind);
        assertThat(front.calls(action)).hasSize(Clients.MAX_ATTEMPTS);
    }

    @Test
    void any429IsThrottlingWhateverItsName() {
        faults.fail("eks:ListAddons", 1, new AwsError(429, "SomeNewException", "Slow down"));

        assertThat(eks.addonNames()).isEqualTo(model.addonNames());
    }

    @Test
    void aLongOutageDoesNotUseUpLaterRetries() {
        faults.throttle("eks:ListAddons", 150);
        while (front.calls().size() < 150) {
            failureOf(eks::addonNames);
        }
        faults.throttle("eks:ListAddons", Clients.MAX_ATTEMPTS - 1);

        assertThat(eks.addonNames()).isEqualTo(model.addonNames());
    }

    @ParameterizedTest
    @MethodSource("oneActionOfEachService")
    void aDeniedCallNamesThePermission(String action) {
        faults.deny(action);

        PortException failure = failureOf(() -> call(action));

        assertThat(failure.kind()).isEqualTo(Kind.DENIED);
        assertThat(failure.permission()).contains(action);
        assertThat(failure.problem().message()).contains(action).doesNotContain("Encoded");
        assertThat(front.calls(action)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "User: x is not authorized to perform: iam:PassRole on resource: y, iam:PassRole",
        "You are not authorized to launch instances with this launch template., ec2:RunInstances",
        "You are not authorized to use launch template: lt-1, ec2:RunInstances",
        "Failed to validate if SLR: X already exists due to missing permissions for 'iam:GetRole', iam:GetRole"
    })
    void aDenialOfAnotherActionThatTheCallNeedsNamesThatOne(String message, String permission) {
        faults.fail(HOP, 1, new AwsError(400, "InvalidRequestException", message));

        assertThat(failureOf(this::hop).permission()).contains(permission);
    }

    @ParameterizedTest
    @MethodSource("oneActionOfEachService")
    void credentialsThatRanOutMeanTryLater(String action) {
        faults.expireCredentials();

        assertThat(problemOf(() -> call(action)).reason()).isEqualTo(Reason.CREDENTIALS_EXPIRED);
    }

    @Test
    void keysThatAwsDoesNotKnowAreBadInput() {
        try (AwsSession stranger = FrontSessions.open(
                front.url(), session.target(), () -> AwsBasicCredentials.create("typo", "test"), Instant::now)) {
            assertThat(problemOf(stranger.eks()::cluster).reason()).isEqualTo(Reason.NO_CREDENTIALS);
            assertThat(problemOf(() -> stranger.ec2().subnets(List.of("subnet-a")))
                            .reason())
                    .isEqualTo(Reason.NO_CREDENTIALS);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "409, ResourceInUseException, Cannot VersionUpdate because cluster shop currently has an update in progress, BUSY",
        "409, ResourceInUseException, Addon already exists, CONFLICT",
        "400, InvalidParameterException, Unsupported Kubernetes minor version update from 1.32 to 1.34, REFUSED",
        "400, InvalidRequestException, Nodegroups general must be updated first, REFUSED",
        "400, InvalidStateException, Insights block the update, BLOCKED_BY_INSIGHTS",
        "503, ServiceUnavailableException, Updates in the cell are disabled, UNAVAILABLE",
        "500, ServerException, Internal failure, UNAVAILABLE"
    })
    void aRefusalIsSortedByWhatToDoNextAndKeepsAwsWords(int status, String code, String message, Kind kind) {
        faults.fail(HOP, 100, new AwsError(status, code, message));

        assertThat(failureOf(this::hop)).hasMessageContainingAll(code, message).returns(kind, PortException::kind);
        assertThat(front.calls(HOP)).hasSize(kind == Kind.UNAVAILABLE ? Clients.MAX_ATTEMPTS : 1);
    }

    @ParameterizedTest
    @CsvSource({"shpo, eu-west-1", "shop, us-east-1"})
    void aMissingClusterNeverPassesForAMissingGroupOrAnEmptyList(String name, String region) {
        try (AwsSession lost = open(new Target.Eks(name, region, null, null))) {
            EksPort.Writer port = lost.eks();
            Stream<Runnable> reads = Stream.of(
                    port::cluster,
                    port::addonNames,
                    () -> port.nodegroup("general"),
                    () -> port.updateIds(UpdateSubject.CLUSTER));

            assertThat(reads.map(WithFront::problemOf)).allSatisfy(problem -> {
                assertThat(problem.reason()).isEqualTo(Reason.NO_SUCH_CLUSTER);
                assertThat(problem.message()).contains(name, region);
            });
        }
    }

    @Test
    void aServiceThatDoesNotAnswerIsUnavailable() {
        front.close();

        assertThat(failureOf(eks::cluster))
                .hasMessageContainingAll("eks:DescribeCluster", "Connection refused")
                .returns(Kind.UNAVAILABLE, PortException::kind);
    }

    @Test
    void aRoleIsAssumedOnceAndSignsEveryCall() {
        try (AwsSession role = open(new Target.Eks("shop", "eu-west-1", null, ROLE))) {
            role.eks().cluster();
            role.ec2().subnets(List.of("subnet-a"));
        }

        assertThat(front.calls())
                .extracting(AwsFront.Call::action, AwsFront.Call::accessKeyId)
                .containsExactly(
                        tuple("sts:AssumeRole", AwsFront.ACCESS_KEY_ID),
                        tuple("eks:DescribeCluster", "role-session-1"),
                        tuple("ec2:DescribeSubnets", "role-session-1"));
    }

    private void hop() {
        eks.updateClusterVersion(V1_33, false, TOKEN);
    }

    private void call(String action) {
        switch (action) {
            case "eks:ListAddons" -> eks.addonNames();
            case "ec2:DescribeSubnets" -> ec2.subnets(List.of("subnet-a"));
            case "ssm:GetParameter" -> session.ssm().recommendedRelease(new AmiType("BOTTLEROCKET_x86_64"), V1_33);
            case "servicequotas:GetServiceQuota" ->
                session.quotas().vcpuQuotas(Set.of(new QuotasPort.QuotaKey(QuotaClass.STANDARD, CapacityType.SPOT)));
            default -> {
                try (AwsSession role = open(new Target.Eks("shop", "eu-west-1", null, ROLE))) {
                    role.eks().cluster();
                }
            }
        }
    }
}
