package dev.upshift.plan.planner.migration;

import dev.upshift.model.aws.AmiType;
import dev.upshift.model.kube.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for a replacement node group. Anything that is not given is copied from the old node group, except
 * that Amazon Linux 2 becomes AL2023.
 *
 * @param pin a custom label, for workloads that are pinned to the old node group's name
 */
public record ReplacementOptions(
        @Nullable String name,
        @Nullable AmiType amiType,
        List<String> instanceTypes,
        @Nullable Long launchTemplateVersion,
        @Nullable Label pin) {
    public static final ReplacementOptions BY_DEFAULT = new ReplacementOptions(null, null, List.of(), null, null);
}
