package dev.upshift.model.aws;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Taint;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A managed node group.
 *
 * @param version not to be trusted with a custom AMI: ask the nodes
 * @param releaseVersion the AMI's id when the AMI is custom
 * @param instanceTypes empty when the launch template sets the type
 */
public record Nodegroup(
        String name,
        Status status,
        KubeVersion version,
        @Nullable String releaseVersion,
        AmiType amiType,
        List<String> instanceTypes,
        CapacityType market,
        List<String> subnetIds,
        Scaling scaling,
        UpdateConfig updateConfig,
        @Nullable Template launchTemplate,
        Map<String, String> labels,
        List<Taint> taints,
        List<Issue> healthIssues) {

    public record Scaling(int min, int max, int desired) {
        /**
         * The sizes after an outage. None is lowered, because a size above the one that Upshift set for the outage is
         * someone's later decision.
         */
        public Scaling atLeast(Scaling before) {
            int least = min == 0 ? before.min : min;
            int size = Math.max(least, Math.max(desired, before.desired));
            return new Scaling(least, Math.max(size, Math.max(max, before.max)), size);
        }
    }

    public record Template(String id, long version) {}

    /** Whether its limits leave an autoscaler no room. EKS refuses a maximum size below {@code maxUnavailable}. */
    public boolean isFrozen() {
        return scaling.max() <= Math.max(Objects.requireNonNullElse(updateConfig.maxUnavailable(), 1), scaling.min());
    }

    public ObjectRef ref() {
        return ObjectKind.NODEGROUP.named(name);
    }

    public Nodegroup withStatus(Status next, Scaling sizes, List<Issue> issues) {
        return copy(next, version, releaseVersion, sizes, updateConfig, launchTemplate, issues);
    }

    public Nodegroup withConfig(Scaling sizes, UpdateConfig config) {
        return copy(status, version, releaseVersion, sizes, config, launchTemplate, healthIssues);
    }

    public Nodegroup withLaunch(KubeVersion kubelet, @Nullable String release, @Nullable Template template) {
        return copy(status, kubelet, release, scaling, updateConfig, template, healthIssues);
    }

    private Nodegroup copy(
            Status next,
            KubeVersion kubelet,
            @Nullable String release,
            Scaling sizes,
            UpdateConfig config,
            @Nullable Template template,
            List<Issue> issues) {
        return new Nodegroup(
                name,
                next,
                kubelet,
                release,
                amiType,
                instanceTypes,
                market,
                subnetIds,
                sizes,
                config,
                template,
                labels,
                taints,
                issues);
    }
}
