package dev.upshift.model.aws.ec2;

import java.util.List;

/**
 * A load balancer or target group that sends traffic to the instances of an Auto Scaling group.
 *
 * @param id the name of a Classic Load Balancer, or the ARN of a target group
 */
public record TrafficSource(Kind kind, String id) {
    public enum Kind {
        CLASSIC_LOAD_BALANCER,
        TARGET_GROUP,
        /** Such as a VPC Lattice target group. */
        OTHER;

        /** The IAM action that attaches one. */
        public String attachAction() {
            return switch (this) {
                case CLASSIC_LOAD_BALANCER -> "autoscaling:AttachLoadBalancers";
                case TARGET_GROUP -> "autoscaling:AttachLoadBalancerTargetGroups";
                case OTHER -> "autoscaling:AttachTrafficSources";
            };
        }
    }

    /** The arguments of {@code aws autoscaling} that attach it, apart from the group's name. */
    public List<String> attachArguments() {
        return switch (kind) {
            case CLASSIC_LOAD_BALANCER -> List.of("attach-load-balancers", "--load-balancer-names", id);
            case TARGET_GROUP -> List.of("attach-load-balancer-target-groups", "--target-group-arns", id);
            case OTHER -> List.of("attach-traffic-sources", "--traffic-sources", "Identifier=" + id);
        };
    }

    @Override
    public String toString() {
        return switch (kind) {
            case CLASSIC_LOAD_BALANCER -> "load balancer " + id;
            case TARGET_GROUP -> "target group " + id;
            case OTHER -> "traffic source " + id;
        };
    }
}
