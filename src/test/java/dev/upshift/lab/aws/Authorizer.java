package dev.upshift.lab.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.lab.aws.Policy.Access;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.port.EksPort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * IAM for the account's one identity. It knows what AWS checks for each call, also besides the call's own action. That
 * is written down here a second time, so that a gap in the tool's policy or in its own test shows as a denied call.
 */
public final class Authorizer {
    private final LabAccount account;
    private final EksPort eks;
    private final Backend backend;
    private final Faults faults;
    private final Set<String> checked = ConcurrentHashMap.newKeySet();
    private final List<String> denials = new CopyOnWriteArrayList<>();
    private volatile Policy policy = Policy.ADMINISTRATOR;

    Authorizer(LabAccount account, EksPort eks, Backend backend, Faults faults) {
        this.account = account;
        this.eks = eks;
        this.backend = backend;
        this.faults = faults;
    }

    /** The identity is an administrator until this is called. */
    public void attach(JsonNode policyDocument) {
        policy = new Policy(policyDocument);
    }

    /** Every action that was checked for a call. */
    public Set<String> checked() {
        return Set.copyOf(checked);
    }

    /** The actions of the calls that the policy has denied. */
    public List<String> denials() {
        return List.copyOf(denials);
    }

    void authorize(String action, JsonNode input, Protocol protocol) {
        if (action.startsWith("sts:")) {
            return;
        }
        List<Access> accesses = new ArrayList<>(List.of(own(action, input)));
        implied(action, input).forEach(accesses::add);
        for (Access access : accesses) {
            checked.add(access.action());
            if (!policy.decide(access).equals("allowed")) {
                denials.add(access.action());
                throw protocol.denied(access.action());
            }
        }
    }

    ObjectNode simulate(JsonNode input) {
        Map<String, String> context = new HashMap<>();
        for (int n = 1; input.has("ContextEntries.member." + n + ".ContextKeyName"); n++) {
            String entry = "ContextEntries.member." + n;
            context.put(
                    WireTrees.required(input, entry + ".ContextKeyName"),
                    WireTrees.required(input, entry + ".ContextKeyValues.member.1"));
        }
        String resource = WireTrees.required(input, "ResourceArns.member.1");
        List<ObjectNode> results = input.propertyStream()
                .filter(field -> field.getKey().startsWith("ActionNames.member."))
                .map(field -> new Access(field.getValue().asString(), resource, context))
                .map(access -> WireTrees.object(
                        "EvalActionName", access.action(),
                        "EvalDecision", faults.denies(access.action()) ? "explicitDeny" : policy.decide(access),
                        "MissingContextValues", policy.missingKeys(access)))
                .toList();
        return WireTrees.object("IsTruncated", false, "EvaluationResults", results);
    }

    /** Adds what only IAM cares about to an answer: ARNs, and the tags that policies go by. */
    void describe(String action, ObjectNode answer) {
        switch (action) {
            case "eks:DescribeNodegroup" -> name(answer.withObject("/nodegroup"), "nodegroup");
            case "eks:DescribeAddon" -> name(answer.withObject("/addon"), "addon");
            case "eks:DescribeFargateProfile" -> name(answer.withObject("/fargateProfile"), "fargateProfile");
            case "autoscaling:DescribeAutoScalingGroups" ->
                answer.path("AutoScalingGroups").forEach(found -> {
                    ObjectNode group = (ObjectNode) found;
                    group.put(
                            "AutoScalingGroupARN",
                            scalingGroupArn(group.path("AutoScalingGroupName").asString()));
                    if (!group.has("Tags")) {
                        group.putArray("Tags").add(WireTrees.object("Key", clusterTag(), "Value", "owned"));
                    }
                });
            // The default of terraform-aws-modules/eks.
            case "ec2:DescribeLaunchTemplateVersions" ->
                answer.findValues("launchTemplateData")
                        .forEach(data -> ((ObjectNode) data)
                                .putArray("tagSpecificationSet")
                                .add(WireTrees.object("resourceType", "instance")));
            default -> {}
        }
    }

    private void name(ObjectNode resource, String type) {
        resource.put(type + "Arn", eksArn(type, resource.path(type + "Name").asString()));
    }

    private Access own(String action, JsonNode input) {
        if (action.startsWith("autoscaling:") && !action.startsWith("autoscaling:Describe")) {
            return new Access(
                    action,
                    scalingGroupArn(input.path("AutoScalingGroupName").asString("of-the-instance")),
                    Map.of("aws:ResourceTag/" + clusterTag(), "owned"));
        }
        return new Access(
                action,
                switch (action) {
                    case "ssm:GetParameter" ->
                        "arn:aws:ssm:" + account.region() + "::parameter" + WireTrees.required(input, "Name");
                    case "iam:GetRole" -> role(WireTrees.required(input, "RoleName"));
                    case "ec2:CreateLaunchTemplateVersion" ->
                        arn("ec2", "launch-template/" + WireTrees.required(input, "LaunchTemplateId"));
                    case "ec2:CreateCapacityReservation", "ec2:CancelCapacityReservation" ->
                        arn("ec2", "capacity-reservation/cr-1");
                    case "eks:CreateAddon", "eks:CreateNodegroup" -> clusterArn();
                    case "eks:DescribePodIdentityAssociation" -> eksArn("podIdentityAssociation", "a-1");
                    default -> input.has("cluster") ? subjectOf(input) : "*";
                });
    }

    private String subjectOf(JsonNode input) {
        return Stream.of("nodegroup", "addon", "fargateProfile")
                .filter(type -> input.has(type + "Name"))
                .map(type -> eksArn(type, WireTrees.required(input, type + "Name")))
                .findFirst()
                .orElse(clusterArn());
    }

    private Stream<Access> implied(String action, JsonNode input) {
        return switch (action) {
            case "eks:UpdateNodegroupVersion" ->
                input.has("launchTemplate")
                                || eks.nodegroup(WireTrees.required(input, "nodegroupName"))
                                        .map(Nodegroup::launchTemplate)
                                        .isPresent()
                        ? launching()
                        : Stream.empty();
            case "eks:UpdateAddon", "eks:CreateAddon" ->
                Stream.ofNullable(WireTrees.text(input, "serviceAccountRoleArn"))
                        .map(role -> passing(role, "eks.amazonaws.com"));
            case "eks:CreateNodegroup" -> creatingNodegroup(input);
            case "ec2:CreateCapacityReservation" ->
                Stream.of(tagging("capacity-reservation/cr-1", "CreateCapacityReservation"));
            case "autoscaling:UpdateAutoScalingGroup" ->
                Stream.concat(
                        launching(),
                        backend.ec2().unmanagedMachines().stream()
                                .flatMap(machine -> Stream.ofNullable(machine.role()))
                                .map(role -> passing(role, "ec2.amazonaws.com")));
            default -> Stream.empty();
        };
    }

    private Stream<Access> creatingNodegroup(JsonNode input) {
        String nodeRole = WireTrees.required(input, "nodeRole");
        return Stream.of(
                        Stream.of(
                                passing(nodeRole, "eks.amazonaws.com"),
                                new Access("iam:GetRole", nodeRole),
                                new Access("iam:ListAttachedRolePolicies", nodeRole),
                                new Access(
                                        "iam:GetRole",
                                        role(
                                                "aws-service-role/eks-nodegroup.amazonaws.com/AWSServiceRoleForAmazonEKSNodegroup"))),
                        Stream.of("KeyPairs", "LaunchTemplates", "RouteTables", "SecurityGroups", "Vpcs")
                                .map(things -> new Access("ec2:Describe" + things, "*")),
                        input.has("tags")
                                ? Stream.of(new Access("eks:TagResource", clusterArn()))
                                : Stream.<Access>empty(),
                        input.has("launchTemplate") ? launching() : Stream.<Access>empty())
                .flatMap(Function.identity());
    }

    private Stream<Access> launching() {
        return Stream.concat(
                Stream.of("instance/*", "volume/*", "subnet/subnet-1", "launch-template/lt-1")
                        .map(resource -> new Access("ec2:RunInstances", arn("ec2", resource))),
                Stream.of("instance/*", "volume/*", "network-interface/*")
                        .map(resource -> tagging(resource, "RunInstances")));
    }

    private Access tagging(String resource, String createAction) {
        return new Access("ec2:CreateTags", arn("ec2", resource), Map.of("ec2:CreateAction", createAction));
    }

    private static Access passing(String role, String service) {
        return new Access("iam:PassRole", role, Map.of("iam:PassedToService", service));
    }

    private String clusterTag() {
        return "kubernetes.io/cluster/" + account.cluster();
    }

    private String clusterArn() {
        return arn("eks", "cluster/" + account.cluster());
    }

    private String eksArn(String type, String name) {
        return arn("eks", "%s/%s/%s/%s".formatted(type.toLowerCase(Locale.ROOT), account.cluster(), name, idOf(name)));
    }

    private String scalingGroupArn(String name) {
        return arn("autoscaling", "autoScalingGroup:" + idOf(name) + ":autoScalingGroupName/" + name);
    }

    private static UUID idOf(String name) {
        return UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
    }

    String role(String pathAndName) {
        return "arn:aws:iam::" + account.id() + ":role/" + pathAndName;
    }

    private String arn(String service, String resource) {
        return String.join(":", "arn:aws", service, account.region(), account.id(), resource);
    }
}
