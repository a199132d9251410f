package dev.upshift.app.access;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.access.Permission;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Plan;
import dev.upshift.port.IamPort;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the IAM permissions for each kind of change, including those that AWS checks although Upshift does not call
 * them.
 */
final class IamNeeds {
    private static final String NODEGROUP_SERVICE_ROLE =
            "role/aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup";

    /** CloudFormation is granted these to create a node group. Whether EKS checks each of them is not documented. */
    private static final List<String> READS_TO_CREATE_NODEGROUP = List.of(
            "ec2:DescribeKeyPairs",
            "ec2:DescribeLaunchTemplates",
            "ec2:DescribeRouteTables",
            "ec2:DescribeSecurityGroups",
            "ec2:DescribeVpcs");

    private final Plan plan;
    private final ReadPorts ports;
    private final IamPort.Caller iam;
    private final IamPort.Resource cluster;
    private final String partition;
    private final String account;

    // A plan over several versions asks about the same things again and again.
    private final Map<ObjectRef, IamPort.Resource> resources = new HashMap<>();
    private final Map<Nodegroup.Template, Boolean> tagging = new HashMap<>();
    private final Map<String, Optional<Addon>> addons = new HashMap<>();

    IamNeeds(Plan plan, ReadPorts ports, IamPort.Caller iam) {
        this.plan = plan;
        this.ports = ports;
        this.iam = iam;
        cluster = new IamPort.Resource(
                plan.origin().clusterArn(), ports.eks().cluster().tags());
        String[] arn = cluster.arn().split(":", -1);
        partition = arn[1];
        account = arn[4];
    }

    Stream<Need> updateCluster(String action) {
        return tracked(action, cluster);
    }

    Stream<Need> configureNodegroup(String name) {
        return tracked("eks:UpdateNodegroupConfig", nodegroup(name));
    }

    /** @param template the version that the update names, if it names one */
    Stream<Need> updateNodegroupVersion(String name, Nodegroup.@Nullable Template template) {
        Optional<Nodegroup.Template> launched = Optional.ofNullable(template).or(() -> templateOf(name));
        return Stream.concat(
                tracked("eks:UpdateNodegroupVersion", nodegroup(name)),
                launched.stream().flatMap(this::launch));
    }

    private Optional<Nodegroup.Template> templateOf(String nodegroup) {
        return Stream.concat(
                        plan.origin().nodegroups().stream()
                                .filter(group -> group.name().equals(nodegroup))
                                .flatMap(group -> Stream.ofNullable(group.launchTemplate())),
                        plan.actions(MigrationAction.CreateNodegroup.class)
                                .filter(creation -> creation.name().equals(nodegroup))
                                .flatMap(creation -> Stream.ofNullable(creation.launchTemplate())))
                .findFirst();
    }

    Need createTemplateVersion(Nodegroup.Template source) {
        return need("ec2:CreateLaunchTemplateVersion", templateArn(source), Map.of());
    }

    Stream<Need> createNodegroup(MigrationAction.CreateNodegroup action) {
        List<Need> needs = new ArrayList<>(List.of(
                on("eks:CreateNodegroup", cluster), need("iam:GetRole", iamArn(NODEGROUP_SERVICE_ROLE), Map.of())));
        ports.eks().groupDetail(action.like()).ifPresent(detail -> {
            needs.add(passRole(detail.nodeRole(), "eks.amazonaws.com"));
            needs.add(need("iam:GetRole", detail.nodeRole(), Map.of()).perhaps());
            needs.add(need("iam:ListAttachedRolePolicies", detail.nodeRole(), Map.of())
                    .perhaps());
            if (!detail.tags().isEmpty()) {
                needs.add(on("eks:TagResource", cluster));
            }
        });
        // EKS names the Auto Scaling group after the node group, with an id that is not known yet.
        String scalingGroup = scalingGroupArn("eks-" + action.name() + "-*");
        action.trafficSources()
                .forEach(source -> needs.add(need(source.kind().attachAction(), scalingGroup, Map.of())));
        READS_TO_CREATE_NODEGROUP.forEach(
                read -> needs.add(need(read, "*", Map.of()).perhaps()));
        return Stream.concat(
                needs.stream(), Stream.ofNullable(action.launchTemplate()).flatMap(this::launch));
    }

    Stream<Need> createTemporaryNodegroup(CanaryAction.SetTemporaryNodegroup action) {
        Stream<Need> template = createTemplateVersionFor(action.image());
        Stream<Need> creation = ports.eks().nodegroup(action.like()).or(() -> planned(action.like())).stream()
                .flatMap(original -> createNodegroup(action.copyOf(original)));
        return Stream.of(template, creation, Stream.of(on("eks:TagResource", cluster)))
                .flatMap(needs -> needs);
    }

    /** A replacement node group, as the plan will create it. */
    private Optional<Nodegroup> planned(String name) {
        return plan.actions(MigrationAction.CreateNodegroup.class)
                .filter(creation -> creation.name().equals(name))
                .findFirst()
                .flatMap(creation -> ports.eks().nodegroup(creation.like()).map(creation::after));
    }

    Need deleteNodegroup(String name) {
        return on("eks:DeleteNodegroup", nodegroup(name));
    }

    Need deleteFargateProfile(String name) {
        return on("eks:DeleteFargateProfile", eksResource(FargateProfile.refOf(name), "fargateprofile"));
    }

    /** An update sends the add-on's role again, because EKS would otherwise fall back to the node role. */
    Stream<Need> updateAddon(String name) {
        Optional<String> role = addons.computeIfAbsent(name, ports.eks()::addon).map(Addon::serviceAccountRoleArn);
        return Stream.concat(
                tracked("eks:UpdateAddon", eksResource(ObjectKind.ADDON.named(name), "addon")),
                role.stream().map(arn -> passRole(arn, "eks.amazonaws.com")));
    }

    Stream<Need> createAddon(@Nullable String role) {
        return Stream.concat(
                Stream.of(on("eks:CreateAddon", cluster)),
                Stream.ofNullable(role).map(arn -> passRole(arn, "eks.amazonaws.com")));
    }

    Stream<Need> reserveCapacity() {
        String reservations = ec2Arn("capacity-reservation/*");
        return Stream.of(
                need("ec2:CreateCapacityReservation", reservations, Map.of()),
                need("ec2:CreateTags", reservations, Map.of("ec2:CreateAction", "CreateCapacityReservation")));
    }

    Need cancelReservation() {
        return need("ec2:CancelCapacityReservation", ec2Arn("capacity-reservation/*"), Map.of());
    }

    /** Auto Scaling checks that the caller could launch an instance from the group's launch template. */
    Stream<Need> updateScalingGroup(String name) {
        String ec2 = partition.equals("aws-cn") ? "ec2.amazonaws.com.cn" : "ec2.amazonaws.com";
        Stream<Need> roles = ports.ec2().unmanagedMachines().stream()
                .filter(machine -> name.equals(machine.scalingGroup()))
                .flatMap(machine -> Stream.ofNullable(machine.role()))
                .map(role -> passRole(role, ec2));
        return Stream.concat(
                Stream.of(
                        on("autoscaling:UpdateAutoScalingGroup", scalingGroup(name)),
                        need("ec2:RunInstances", ec2Arn("instance/*"), Map.of()),
                        tagAtLaunch().perhaps()),
                roles);
    }

    Need terminateIn(String scalingGroup) {
        return on("autoscaling:TerminateInstanceInAutoScalingGroup", scalingGroup(scalingGroup));
    }

    /** EKS checks that the caller could launch an instance from the template, with its tags. */
    private Stream<Need> launch(Nodegroup.Template template) {
        Need run = need("ec2:RunInstances", ec2Arn("instance/*"), Map.of("ec2:LaunchTemplate", templateArn(template)));
        return Stream.of(
                run,
                tagging.computeIfAbsent(template, iam::setsTags)
                        ? tagAtLaunch()
                        : tagAtLaunch().perhaps());
    }

    private Need tagAtLaunch() {
        return need("ec2:CreateTags", ec2Arn("instance/*"), Map.of("ec2:CreateAction", "RunInstances"));
    }

    private static Need passRole(String role, String service) {
        return need("iam:PassRole", role, Map.of("iam:PassedToService", service));
    }

    /** An update is also looked for before it is sent, and followed afterwards. */
    private static Stream<Need> tracked(String action, IamPort.Resource subject) {
        return Stream.of(action, "eks:ListUpdates", "eks:DescribeUpdate").map(one -> on(one, subject));
    }

    private static Need on(String action, IamPort.Resource resource) {
        Map<String, String> context = new HashMap<>();
        resource.tags().forEach((key, value) -> context.put("aws:ResourceTag/" + key, value));
        return need(action, resource.arn(), context);
    }

    private static Need need(String action, String resource, Map<String, String> context) {
        return Need.of(new Permission.Iam(action, resource, context));
    }

    private IamPort.Resource nodegroup(String name) {
        return eksResource(NodeSet.nodegroup(name).ref(), "nodegroup");
    }

    /** The ARN ends in an id, so that of a resource which the plan has yet to create is not known. */
    private IamPort.Resource eksResource(ObjectRef ref, String type) {
        return described(ref, cluster.arn().replace(":cluster/", ":" + type + "/") + "/" + ref.name() + "/*");
    }

    private IamPort.Resource scalingGroup(String name) {
        return described(ObjectKind.AUTO_SCALING_GROUP.named(name), scalingGroupArn(name));
    }

    private String scalingGroupArn(String name) {
        return arn("autoscaling", plan.origin().region(), "autoScalingGroup:*:autoScalingGroupName/" + name);
    }

    private IamPort.Resource described(ObjectRef ref, String otherwise) {
        return resources.computeIfAbsent(
                ref, absent -> iam.resource(ref).orElse(new IamPort.Resource(otherwise, Map.of())));
    }

    private String templateArn(Nodegroup.Template template) {
        return ec2Arn("launch-template/" + template.id());
    }

    private String ec2Arn(String resource) {
        return arn("ec2", plan.origin().region(), resource);
    }

    private String iamArn(String resource) {
        return arn("iam", "", resource);
    }

    private String arn(String service, String region, String resource) {
        return String.join(":", "arn", partition, service, region, account, resource);
    }

    /** Only a custom AMI needs a new launch template version. */
    Stream<Need> createTemplateVersionFor(NodeImage image) {
        return image instanceof NodeImage.CustomAmi ami
                ? Stream.of(createTemplateVersion(ami.source()))
                : Stream.empty();
    }
}
