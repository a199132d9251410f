package dev.upshift.sandbox.spec;

import dev.upshift.model.Digests;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.kube.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A managed node group. Unless told otherwise: two m6i.xlarge on AL2023, in every zone, at the control plane's version.
 */
public final class GroupSpec {
    private final String name;
    private final Map<String, String> labels = new TreeMap<>();
    private final List<Taint> taints = new ArrayList<>();
    private final List<String> laterAmis = new ArrayList<>();
    private Nodegroup.Scaling scaling = new Nodegroup.Scaling(1, 4, 2);
    private String instanceType = "m6i.xlarge";
    private AmiType amiType = new AmiType("AL2023_x86_64_STANDARD");
    private CapacityType market = CapacityType.ON_DEMAND;
    private UpdateConfig updateConfig = UpdateConfig.EKS_DEFAULT;
    private int zones = Integer.MAX_VALUE;
    private boolean launchTemplate;
    private String role = Blueprint.NODE_ROLE;
    private final Map<String, String> tags = new TreeMap<>();
    private final List<String> userData = new ArrayList<>();
    private @Nullable KubeVersion version;
    private @Nullable String customAmi;

    private GroupSpec(String name) {
        this.name = name;
    }

    public static GroupSpec named(String name) {
        return new GroupSpec(name);
    }

    /** The desired size, with room on either side. 0 makes an empty node group. */
    public GroupSpec nodes(int count) {
        return sizes(Math.min(1, count), Math.max(1, 2 * count), count);
    }

    public GroupSpec sizes(int min, int max, int desired) {
        scaling = new Nodegroup.Scaling(min, max, desired);
        return this;
    }

    /** For a node group that is behind the control plane's version. */
    public GroupSpec version(String kubelet) {
        version = KubeVersion.parse(kubelet);
        return this;
    }

    public GroupSpec instanceType(String type) {
        instanceType = type;
        return this;
    }

    public GroupSpec amiType(String type) {
        amiType = new AmiType(type);
        return this;
    }

    public GroupSpec amazonLinux2() {
        return amiType("AL2_x86_64");
    }

    /** One NVIDIA GPU a node, tainted {@code nvidia.com/gpu}. */
    public GroupSpec gpu() {
        return instanceType("g5.xlarge").amiType("AL2023_x86_64_NVIDIA").taint("nvidia.com/gpu", "true");
    }

    public GroupSpec spot() {
        market = CapacityType.SPOT;
        return this;
    }

    /** Only the cluster's first so many subnets. */
    public GroupSpec zones(int count) {
        zones = count;
        return this;
    }

    /** The template, {@link #templateId}, sets the instance type, so the group itself lists none. */
    public GroupSpec launchTemplate() {
        launchTemplate = true;
        return this;
    }

    /** Version 1 of the group's launch template has this AMI, whose kubelet is the group's version. */
    public GroupSpec customAmi(String imageId) {
        customAmi = imageId;
        amiType = AmiType.CUSTOM;
        return launchTemplate();
    }

    /** Adds the template's next version (2, 3 and so on), not yet in use. See {@link ClusterSpec#ami}. */
    public GroupSpec templateVersion(String imageId) {
        laterAmis.add(imageId);
        return launchTemplate();
    }

    /** Of the template's first version, and when given again, of one more version each time. */
    public GroupSpec userData(String text) {
        userData.add(text);
        return launchTemplate();
    }

    public GroupSpec role(String arn) {
        role = arn;
        return this;
    }

    public GroupSpec tag(String key, String value) {
        tags.put(key, value);
        return this;
    }

    public GroupSpec label(String key, String value) {
        labels.put(key, value);
        return this;
    }

    /** With the effect NoSchedule. */
    public GroupSpec taint(String key, String value) {
        taints.add(new Taint(key, value, Taint.Effect.NO_SCHEDULE));
        return this;
    }

    public GroupSpec maxUnavailable(int nodes) {
        return updateConfig(new UpdateConfig(nodes, null, updateConfig.strategy()));
    }

    public GroupSpec updateConfig(UpdateConfig config) {
        updateConfig = config;
        return this;
    }

    /** The id of the launch template of the group with this name. */
    public static String templateId(String group) {
        return "lt-0" + Digests.sha256(group).substring(0, 16);
    }

    Nodegroup toNodegroup(KubeVersion cluster, List<Subnet> subnets) {
        return new Nodegroup(
                name,
                Status.ACTIVE,
                version == null ? cluster : version,
                customAmi,
                amiType,
                launchTemplate ? List.of() : List.of(instanceType),
                market,
                subnets.stream().limit(zones).map(Subnet::id).toList(),
                scaling,
                updateConfig,
                launchTemplate ? new Nodegroup.Template(templateId(name), 1) : null,
                Map.copyOf(labels),
                List.copyOf(taints),
                List.of());
    }

    List<LaunchTemplateVersion> templateVersions() {
        List<LaunchTemplateVersion> versions = new ArrayList<>();
        if (launchTemplate) {
            versions.add(new LaunchTemplateVersion(templateId(name), 1, "", customAmi, instanceType));
        }
        for (String ami : laterAmis) {
            versions.add(new LaunchTemplateVersion(templateId(name), versions.size() + 1L, "", ami, instanceType));
        }
        while (versions.size() < userData.size()) {
            versions.add(
                    new LaunchTemplateVersion(templateId(name), versions.size() + 1L, "", customAmi, instanceType));
        }
        return versions;
    }

    GroupDetail toDetail() {
        return GroupDetail.of(name, role, Map.copyOf(tags));
    }

    List<TemplateDetail> templateDetails() {
        return IntStream.range(0, userData.size())
                .mapToObj(index -> TemplateDetail.of(
                        new Nodegroup.Template(templateId(name), index + 1L), userData.get(index), null))
                .toList();
    }
}
