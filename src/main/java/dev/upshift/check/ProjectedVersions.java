package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.kube.NodeSet;
import java.util.Map;
import java.util.Set;

/**
 * The versions that a plan will have installed by the time of a step, so that rules do not report what it fixes.
 *
 * @param kubelets the kubelet versions after the pending steps that come before this one
 * @param addons likewise, for add-ons
 * @param plannedAddons the add-ons that the plan updates at any time; the validator checks their compatibility
 * @param components as {@code kubelets}, for controllers and other components
 */
public record ProjectedVersions(
        Map<NodeSet, KubeVersion> kubelets,
        Map<String, Version> addons,
        Set<String> plannedAddons,
        Map<String, Version> components) {
    public static final ProjectedVersions NONE = updating(Set.of());

    /** For a step whose earlier steps have all run. */
    public static ProjectedVersions updating(Set<String> plannedAddons) {
        return new ProjectedVersions(Map.of(), Map.of(), plannedAddons, Map.of());
    }

    /** The version of a kubelet of this set by the time of the step. */
    public KubeVersion kubeletOf(NodeSet nodes, KubeVersion present) {
        KubeVersion planned = kubelets.getOrDefault(nodes, present);
        return planned.isAfter(present) ? planned : present;
    }

    public Version versionOf(String addon, Version present) {
        Version planned = addons.getOrDefault(addon, present);
        return planned.isAtLeast(present) ? planned : present;
    }
}
