package dev.upshift.sandbox.spec;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.VcpuQuota;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.sandbox.fleet.Contents;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A finished {@link ClusterSpec}.
 *
 * @param quotas limits that differ from the ample default; their use is worked out from the nodes
 * @param amis the kubelet of each custom AMI
 */
public record Blueprint(
        String name,
        KubeVersion version,
        Instant start,
        List<Subnet> subnets,
        List<VcpuQuota> quotas,
        List<Nodegroup> nodegroups,
        List<LaunchTemplateVersion> launchTemplates,
        Map<String, KubeVersion> amis,
        List<AddonChoice> addons,
        List<FargateProfile> fargateProfiles,
        List<OtherNodes> otherNodes,
        Contents contents,
        List<Insight> insights,
        Map<String, String> tags,
        Quirks quirks,
        Timings timings,
        List<GroupDetail> groupDetails,
        List<TemplateDetail> templateDetails,
        ControllerState controllers) {
    public static final String REGION = "us-west-2";

    /** The account that AWS's documentation uses in examples. */
    public static final String ACCOUNT = "111122223333";

    /** Of every node, unless its group is given another. */
    public static final String NODE_ROLE = "arn:aws:iam::" + ACCOUNT + ":role/eks-node";

    /**
     * @param version missing for EKS's default add-on version
     * @param edits made by hand in the cluster, on top of the stock settings and the configuration values
     * @param offering missing for the sandbox's built-in versions
     */
    public record AddonChoice(
            String name,
            boolean managed,
            @Nullable Version version,
            Owner owner,
            @Nullable String configurationValues,
            @Nullable String roleArn,
            List<String> podIdentityAssociations,
            List<AddonSetting> edits,
            @Nullable AddonOffering offering) {}

    /** Nodes outside the managed groups. */
    public record OtherNodes(
            NodeSet set,
            int count,
            KubeVersion kubelet,
            @Nullable String scalingGroup) {}
}
