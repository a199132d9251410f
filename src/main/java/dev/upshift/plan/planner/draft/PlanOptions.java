package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Release;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the user wants an upgrade's nodes handled.
 *
 * @param minimalSurge groups to roll with EKS's MINIMAL strategy
 * @param reserveSurge groups whose surge is reserved before they roll
 * @param replace Amazon Linux 2 groups to replace with their like on AL2023
 */
public record PlanOptions(
        Set<String> minimalSurge,
        Set<String> reserveSurge,
        TestNodes testNodes,
        Set<String> replace,
        @Nullable Release release) {
    public static final PlanOptions NONE = new PlanOptions(Set.of(), Set.of(), TestNodes.NONE);

    public PlanOptions(Set<String> minimalSurge, Set<String> reserveSurge, TestNodes testNodes) {
        this(minimalSurge, reserveSurge, testNodes, Set.of());
    }

    public PlanOptions(Set<String> minimalSurge, Set<String> reserveSurge, TestNodes testNodes, Set<String> replace) {
        this(minimalSurge, reserveSurge, testNodes, replace, null);
    }

    /** With the versions that the plan must end at. */
    public PlanOptions pinnedTo(@Nullable Release pins) {
        return new PlanOptions(minimalSurge, reserveSurge, testNodes, replace, pins);
    }

    /**
     * The one node that an offline upgrade brings up between hops.
     *
     * @param after the hops after which it is wanted, besides those where add-ons need it
     */
    public record TestNodes(
            Set<KubeVersion> after,
            @Nullable String nodegroup,
            @Nullable String instanceType) {
        public static final TestNodes NONE = new TestNodes(Set.of(), null, null);
    }
}
