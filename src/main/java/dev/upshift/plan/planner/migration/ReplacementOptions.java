package dev.upshift.plan.planner.migration;

import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asks of the group that replaces another. What is missing stays as it is, except that Amazon Linux 2
 * gives way to AL2023.
 *
 * @param pin a label of the user's own, for workloads that are pinned to the old group's name
 */
public record ReplacementOptions(
        @Nullable String name,
        @Nullable AmiType amiType,
        List<String> instanceTypes,
        @Nullable Long launchTemplateVersion,
        @Nullable Label pin) {
    public static final ReplacementOptions BY_DEFAULT = new ReplacementOptions(null, null, List.of(), null, null);
}
