package dev.upshift.port;

import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TrafficSource;
import java.util.Optional;

/** The EC2 Auto Scaling API. */
public interface AutoScalingPort {
    /** Empty if the node group has none. */
    Optional<ScalingGroup> scalingGroup(String nodegroup);

    /** Empty if the node group is gone, or has no Auto Scaling group yet. */
    Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup);

    Optional<SelfManagedGroup> selfManagedGroup(String name);

    interface Writer extends AutoScalingPort {
        /** Auto Scaling registers the group's instances with it. Attaching it again does nothing. */
        void attach(String scalingGroup, TrafficSource source);

        void configureSelfManagedGroup(String name, long templateVersion, int max, int desired);

        /** Unless the group shrinks, Auto Scaling launches another. */
        void terminate(String instanceId, boolean shrinks);
    }
}
