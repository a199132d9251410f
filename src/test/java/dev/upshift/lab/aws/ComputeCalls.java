package dev.upshift.lab.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.lab.aws.wire.AwsError;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.kube.Taint;
import dev.upshift.port.EksPort;
import dev.upshift.port.RequestToken;
import dev.upshift.store.Json;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls that make and delete groups and profiles, and those about instances that EKS does not manage. */
record ComputeCalls(EksPort eks, Backend backend) {
    private static final String PROFILE_PREFIX = "of-";

    ObjectNode createNodegroup(JsonNode input) {
        String name = WireTrees.required(input, "nodegroupName");
        JsonNode sizes = input.path("scalingConfig");
        JsonNode pace = input.path("updateConfig");
        Nodegroup.Template template =
                input.has("launchTemplate") ? EksChanges.template(input.get("launchTemplate")) : null;
        if (template != null && (input.has("diskSize") || input.has("remoteAccess"))) {
            throw AwsError.invalidParameter(
                    "Disk size and remote access must be specified within the launch template.");
        }
        Nodegroup group = new Nodegroup(
                name,
                Status.ACTIVE,
                input.has("version")
                        ? KubeVersion.parse(input.get("version").asString())
                        : eks.cluster().version(),
                WireTrees.text(input, "releaseVersion"),
                new AmiType(input.path("amiType").asString("CUSTOM")),
                texts(input.path("instanceTypes")),
                CapacityType.valueOf(input.path("capacityType").asString("ON_DEMAND")),
                texts(input.path("subnets")),
                new Nodegroup.Scaling(
                        WireTrees.number(sizes, "minSize"),
                        WireTrees.number(sizes, "maxSize"),
                        WireTrees.number(sizes, "desiredSize")),
                new UpdateConfig(
                        WireTrees.number(pace, "maxUnavailable"),
                        WireTrees.number(pace, "maxUnavailablePercentage"),
                        UpdateConfig.Strategy.valueOf(
                                pace.path("updateStrategy").asString("DEFAULT"))),
                template,
                strings(input.path("labels")),
                input.path("taints")
                        .valueStream()
                        .map(taint -> new Taint(
                                WireTrees.required(taint, "key"),
                                taint.path("value").asString(""),
                                Taint.Effect.valueOf(WireTrees.required(taint, "effect"))))
                        .toList(),
                List.of());
        GroupDetail detail = detailOf(name, input);
        backend.eks().createNodegroup(group, detail, new RequestToken(WireTrees.required(input, "clientRequestToken")));
        return WireTrees.object("nodegroup", EksShapes.nodegroup(group));
    }

    private static GroupDetail detailOf(String name, JsonNode input) {
        JsonNode ssh = input.path("remoteAccess");
        return new GroupDetail(
                name,
                WireTrees.required(input, "nodeRole"),
                strings(input.path("tags")),
                WireTrees.number(input, "diskSize"),
                ssh.isObject()
                        ? new GroupDetail.RemoteAccess(
                                WireTrees.required(ssh, "ec2SshKey"), texts(ssh.path("sourceSecurityGroups")))
                        : null,
                input.at("/nodeRepairConfig/enabled").asBoolean(false),
                input.path("nodeRepairConfig").size() > 1
                        ? Json.MAPPER.treeToValue(
                                ((ObjectNode) input.get("nodeRepairConfig").deepCopy()).without("enabled"),
                                GroupDetail.RepairLimits.class)
                        : null,
                input.has("warmPoolConfig")
                        ? Json.MAPPER.treeToValue(
                                ((ObjectNode) input.get("warmPoolConfig").deepCopy()).without("enabled"),
                                GroupDetail.WarmPool.class)
                        : null);
    }

    ObjectNode deleteNodegroup(JsonNode input) {
        backend.eks().deleteNodegroup(WireTrees.required(input, "nodegroupName"));
        return WireTrees.object();
    }

    ObjectNode deleteProfile(JsonNode input) {
        backend.eks().deleteFargateProfile(WireTrees.required(input, "fargateProfileName"));
        return WireTrees.object();
    }

    ObjectNode withDetail(ObjectNode group) {
        backend.eks().groupDetail(group.path("nodegroupName").asString()).ifPresent(detail -> {
            group.setAll(WireTrees.object(
                    "nodeRole",
                    detail.nodeRole(),
                    "tags",
                    detail.tags(),
                    "diskSize",
                    detail.diskSize(),
                    "nodeRepairConfig",
                    WireTrees.object("enabled", detail.repairsNodes())));
            Optional.ofNullable(detail.repairLimits())
                    .ifPresent(limits ->
                            group.withObject("/nodeRepairConfig").setAll(Json.MAPPER.<ObjectNode>valueToTree(limits)));
            Optional.ofNullable(detail.warmPool())
                    .ifPresent(pool -> group.set(
                            "warmPoolConfig",
                            Json.MAPPER.<ObjectNode>valueToTree(pool).put("enabled", true)));
            Optional.ofNullable(detail.remoteAccess())
                    .ifPresent(ssh -> group.set(
                            "remoteAccess",
                            WireTrees.object(
                                    "ec2SshKey", ssh.keyName(), "sourceSecurityGroups", ssh.securityGroups())));
        });
        return group;
    }

    /** The model keeps no user data, so this makes up some that has the same traits. */
    ObjectNode withDetail(ObjectNode shape, LaunchTemplateVersion version) {
        backend.ec2().templateDetails(version.templateId()).stream()
                .filter(detail -> detail.template().version() == version.version())
                .forEach(detail -> {
                    String text = switch (detail.userData()) {
                        case NONE -> "";
                        case NODE_CONFIG -> "apiVersion: node.eks.aws/v1alpha1";
                        case TOML -> "[settings.kubernetes]";
                        case SCRIPT -> "#!/bin/bash\n" + String.join("\n", detail.amazonLinux2Only());
                    };
                    shape.withObject("/launchTemplateData")
                            .setAll(WireTrees.object(
                                    "userData", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)),
                                    "metadataOptions", WireTrees.object("httpPutResponseHopLimit", detail.hopLimit())));
                });
        return shape;
    }

    /** Each role has an instance profile that is named after it. */
    List<ObjectNode> machines() {
        return WireTrees.each(
                backend.ec2().unmanagedMachines(),
                machine -> WireTrees.object(
                        "instanceId", machine.id(),
                        "iamInstanceProfile",
                                machine.role() == null
                                        ? null
                                        : WireTrees.object(
                                                "arn",
                                                machine.role()
                                                        .replace(":role/", ":instance-profile/" + PROFILE_PREFIX)),
                        "tagSet",
                                machine.scalingGroup() == null
                                        ? null
                                        : List.of(WireTrees.object(
                                                "key", "aws:autoscaling:groupName", "value", machine.scalingGroup()))));
    }

    ObjectNode instanceProfile(JsonNode input) {
        String role =
                ":role/" + WireTrees.required(input, "InstanceProfileName").substring(PROFILE_PREFIX.length());
        List<ObjectNode> roles = backend.ec2().unmanagedMachines().stream()
                .flatMap(machine -> Stream.ofNullable(machine.role()))
                .filter(arn -> arn.endsWith(role))
                .limit(1)
                .map(arn -> WireTrees.object("Arn", arn))
                .toList();
        return WireTrees.object("InstanceProfile", WireTrees.object("Roles", roles));
    }

    ObjectNode scalingGroups(String name) {
        return WireTrees.object(
                "AutoScalingGroups",
                WireTrees.each(
                        backend.autoScaling().selfManagedGroup(name).stream().toList(),
                        group -> WireTrees.object(
                                "AutoScalingGroupName",
                                name,
                                "MinSize",
                                group.scaling().min(),
                                "MaxSize",
                                group.scaling().max(),
                                "DesiredCapacity",
                                group.scaling().desired(),
                                "MixedInstancesPolicy",
                                group.typesWithOwnTemplate().isEmpty()
                                        ? null
                                        : WireTrees.object(
                                                "LaunchTemplate",
                                                WireTrees.object(
                                                        "Overrides",
                                                        WireTrees.each(
                                                                group.typesWithOwnTemplate(),
                                                                type -> WireTrees.object(
                                                                        "InstanceType",
                                                                        type,
                                                                        "LaunchTemplateSpecification",
                                                                        WireTrees.object(
                                                                                "LaunchTemplateId",
                                                                                "lt-0other",
                                                                                "LaunchTemplateName",
                                                                                "other"))))),
                                "LaunchTemplate",
                                WireTrees.object(
                                        "LaunchTemplateId",
                                        "lt-0own",
                                        "LaunchTemplateName",
                                        name,
                                        "Version",
                                        group.templateVersion()),
                                "Instances",
                                WireTrees.each(
                                        group.instances(),
                                        instance -> WireTrees.object(
                                                "InstanceId",
                                                instance.id(),
                                                "LifecycleState",
                                                "InService",
                                                "LaunchTemplate",
                                                WireTrees.object("Version", instance.templateVersion()))))));
    }

    ObjectNode updateScalingGroup(JsonNode input) {
        if (input.has("LaunchTemplate.LaunchTemplateId") == input.has("LaunchTemplate.LaunchTemplateName")) {
            throw new AwsError(
                    400,
                    "ValidationError",
                    "Valid requests must contain either launchTemplateId or LaunchTemplateName");
        }
        backend.autoScaling()
                .configureSelfManagedGroup(
                        WireTrees.required(input, "AutoScalingGroupName"),
                        WireTrees.number(input, "LaunchTemplate.Version"),
                        WireTrees.number(input, "MaxSize"),
                        WireTrees.number(input, "DesiredCapacity"));
        return WireTrees.object();
    }

    ObjectNode terminate(JsonNode input) {
        backend.autoScaling()
                .terminate(
                        WireTrees.required(input, "InstanceId"),
                        Boolean.parseBoolean(WireTrees.required(input, "ShouldDecrementDesiredCapacity")));
        return WireTrees.object();
    }

    /** A target that is draining is always among them, as after any rollout. */
    ObjectNode targetHealth(JsonNode input) {
        Stream<ObjectNode> healthy = backend.elb().healthyTargets(WireTrees.required(input, "TargetGroupArn")).stream()
                .map(address -> target(address, "healthy"));
        return WireTrees.object(
                "TargetHealthDescriptions",
                Stream.concat(healthy, Stream.of(target("10.255.0.1", "draining")))
                        .toList());
    }

    private static ObjectNode target(String address, String state) {
        return WireTrees.object(
                "Target", WireTrees.object("Id", address), "TargetHealth", WireTrees.object("State", state));
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toList();
    }

    private static Map<String, String> strings(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().asString()));
    }
}
