package dev.upshift.model.aws.ec2;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The Auto Scaling group behind a managed node group.
 *
 * @param launchFailures the error messages of its latest launches, for as long as they fail, newest first
 */
public record ScalingGroup(
        String nodegroup,
        String name,
        List<Member> instances,
        List<String> launchFailures,
        @Nullable Integer desiredCapacity) {

    public record Member(String id, String zone, State state) {}

    public enum State {
        STARTING,
        IN_SERVICE,
        /** EKS's lifecycle hook holds it while it drains, for up to 30 minutes. */
        HELD,
        TERMINATING
    }
}
