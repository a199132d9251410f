package dev.upshift.plan.planner.draft;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Release;
import dev.upshift.model.settings.CanarySize;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options that control how an upgrade handles nodes.
 *
 * @param minimalSurge node groups to update with EKS's MINIMAL strategy
 * @param reserveSurge node groups whose surge capacity is reserved before their update
 * @param replace Amazon Linux 2 node groups to replace with equivalent AL2023 node groups
 * @param soak overrides {@code health.soak} of the settings
 * @param canary overrides the {@code canary} of each node group in the settings
 */
public record PlanOptions(
        Set<String> minimalSurge,
        Set<String> reserveSurge,
        TestNodes testNodes,
        Set<String> replace,
        @Nullable Release release,
        @Nullable Duration soak,
        @Nullable CanarySize canary) {
    public static final PlanOptions NONE = new PlanOptions(Set.of(), Set.of(), TestNodes.NONE, Set.of());

    public PlanOptions(Set<String> minimalSurge, Set<String> reserveSurge, TestNodes testNodes, Set<String> replace) {
        this(minimalSurge, reserveSurge, testNodes, replace, null, null, null);
    }

    /** Returns a copy with the versions that the plan must end at. */
    public PlanOptions pinnedTo(@Nullable Release pins) {
        return new PlanOptions(minimalSurge, reserveSurge, testNodes, replace, pins, soak, canary);
    }

    public PlanOptions soaking(@Nullable Duration duration) {
        return new PlanOptions(minimalSurge, reserveSurge, testNodes, replace, release, duration, canary);
    }

    public PlanOptions withCanary(@Nullable CanarySize size) {
        return new PlanOptions(minimalSurge, reserveSurge, testNodes, replace, release, soak, size);
    }

    /**
     * The single node that an offline upgrade starts between control plane upgrades.
     *
     * @param after the versions after which the user wants it, besides those where add-on updates need it
     */
    public record TestNodes(
            Set<KubeVersion> after,
            @Nullable String nodegroup,
            @Nullable String instanceType) {
        public static final TestNodes NONE = new TestNodes(Set.of(), null, null);
    }
}
