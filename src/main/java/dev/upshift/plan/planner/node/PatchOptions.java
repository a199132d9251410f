package dev.upshift.plan.planner.node;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which managed node groups to patch, and with what.
 *
 * @param nodegroups empty for every one that can be patched
 * @param amiRelease missing for the release that a release file pins, or without a file for the newest
 * @param history the past updates of the node groups, which a snapshot does not have; empty if the cluster was not asked
 */
public record PatchOptions(Set<String> nodegroups, @Nullable String amiRelease, List<Update> history) {
    boolean includes(Nodegroup group) {
        return nodegroups.isEmpty() || nodegroups.contains(group.name());
    }

    /** Whether the user asked for something that it would be wrong to leave out with only a warning. */
    boolean isExplicit() {
        return !nodegroups.isEmpty() || amiRelease != null;
    }
}
