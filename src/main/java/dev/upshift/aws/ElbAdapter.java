package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.port.ElbPort;
import java.util.Set;
import java.util.stream.Collectors;
import software.amazon.awssdk.services.elasticloadbalancingv2.model.TargetHealthStateEnum;

/** Implements {@link ElbPort} with the Elastic Load Balancing API. */
record ElbAdapter(Clients clients) implements ElbPort {
    @Override
    public Set<String> healthyTargets(String targetGroupArn) {
        return clients
                .loadBalancing(
                        "DescribeTargetHealth",
                        elb -> elb.describeTargetHealth(request -> request.targetGroupArn(targetGroupArn)))
                .targetHealthDescriptions()
                .stream()
                .filter(target -> target.target() != null && target.targetHealth() != null)
                // A target group that no listener uses, or that has no health check, never reports a target as healthy.
                .filter(target -> target.targetHealth().state() == TargetHealthStateEnum.HEALTHY
                        || Set.of("Target.NotInUse", "Target.HealthCheckDisabled")
                                .contains(AwsFields.text(target.targetHealth().reasonAsString())))
                .map(target -> AwsFields.text(target.target().id()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
