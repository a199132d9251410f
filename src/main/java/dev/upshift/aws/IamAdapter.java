package dev.upshift.aws;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.terraform.Resource;
import dev.upshift.port.IamPort;
import dev.upshift.port.PortException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.autoscaling.model.TagDescription;
import software.amazon.awssdk.services.iam.model.ContextEntry;
import software.amazon.awssdk.services.iam.model.ContextKeyTypeEnum;
import software.amazon.awssdk.services.iam.model.EvaluationResult;
import software.amazon.awssdk.services.iam.model.PolicyEvaluationDecisionType;

/** Implements {@link IamPort} with the AWS APIs. */
record IamAdapter(Target.Eks target, EksCalls calls, Clients clients) implements IamPort {
    private static final Pattern SESSION = Pattern.compile("arn:([^:]+):sts::(\\d+):assumed-role/([^/]+)/.+");

    /** Many private networks have no route to IAM, and a permission check that cannot be made must not delay a run. */
    private static final AwsRequestOverrideConfiguration BRIEFLY = AwsRequestOverrideConfiguration.builder()
            .apiCallTimeout(Duration.ofSeconds(20))
            .build();

    @Override
    public String caller() {
        if (target.roleArn() != null) {
            return target.roleArn();
        }
        String arn = AwsFields.required(
                AwsFailures.call(
                                "sts:GetCallerIdentity",
                                () -> clients.sts()
                                        .getCallerIdentity(request -> request.overrideConfiguration(BRIEFLY)))
                        .arn(),
                "the caller's ARN");
        Matcher session = SESSION.matcher(arn);
        return session.matches() ? roleOf(session) : arn;
    }

    /** A session's ARN leaves out the role's path, which every role of IAM Identity Center has. */
    private String roleOf(Matcher session) {
        String name = session.group(3);
        try {
            return AwsFields.required(
                            AwsFailures.call(
                                            "iam:GetRole",
                                            () -> clients.iam()
                                                    .getRole(request -> request.roleName(name)
                                                            .overrideConfiguration(BRIEFLY)))
                                    .role(),
                            "role " + name)
                    .arn();
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.DENIED) {
                throw e;
            }
            // This is correct for a role without a path. For any other role, the simulation reports that it does not
            // exist.
            return "arn:%s:iam::%s:role/%s".formatted(session.group(1), session.group(2), name);
        }
    }

    @Override
    public Optional<Resource> resource(ObjectRef ref) {
        String cluster = calls.clusterName();
        String name = ref.name();
        return switch (ref.kind()) {
            case "Nodegroup" ->
                calls.find(
                                "DescribeNodegroup",
                                eks -> eks.describeNodegroup(
                                        request -> request.clusterName(cluster).nodegroupName(name)))
                        .map(answer -> answer.nodegroup())
                        .flatMap(group -> resource(group.nodegroupArn(), group.tags()));
            case "Addon" ->
                calls.find(
                                "DescribeAddon",
                                eks -> eks.describeAddon(
                                        request -> request.clusterName(cluster).addonName(name)))
                        .map(answer -> answer.addon())
                        .flatMap(addon -> resource(addon.addonArn(), addon.tags()));
            case "FargateProfile" ->
                calls.find(
                                "DescribeFargateProfile",
                                eks -> eks.describeFargateProfile(
                                        request -> request.clusterName(cluster).fargateProfileName(name)))
                        .map(answer -> answer.fargateProfile())
                        .flatMap(profile -> resource(profile.fargateProfileArn(), profile.tags()));
            case "AutoScalingGroup" ->
                new ScalingGroups(clients)
                        .describe(name)
                        .flatMap(group -> resource(
                                group.autoScalingGroupARN(),
                                group.tags().stream()
                                        .collect(Collectors.toMap(
                                                TagDescription::key, tag -> AwsFields.text(tag.value())))));
            default -> throw new IllegalArgumentException(ref + " has no ARN.");
        };
    }

    private static Optional<Resource> resource(@Nullable String arn, Map<String, String> tags) {
        return Optional.ofNullable(arn).map(known -> new Resource(known, tags));
    }

    @Override
    public boolean setsTags(Nodegroup.Template template) {
        return AwsFailures.call(
                        "ec2:DescribeLaunchTemplateVersions",
                        () -> clients.ec2()
                                .describeLaunchTemplateVersions(request -> request.launchTemplateId(template.id())
                                        .versions(Long.toString(template.version()))))
                .launchTemplateVersions()
                .stream()
                .anyMatch(version -> version.launchTemplateData() != null
                        && !version.launchTemplateData().tagSpecifications().isEmpty());
    }

    /** One call tests many actions, but all of them on the same resources and with the same context. */
    @Override
    public Map<Permission.Iam, Decision> simulate(String principal, Set<Permission.Iam> permissions) {
        Map<Permission.Iam, Decision> decisions = new HashMap<>();
        permissions.stream()
                .collect(Collectors.groupingBy(permission -> Map.entry(permission.resource(), permission.context())))
                .values()
                .forEach(alike -> {
                    List<EvaluationResult> results = simulate(principal, alike);
                    alike.forEach(permission -> decisions.put(permission, decisionOf(permission.action(), results)));
                });
        return decisions;
    }

    private List<EvaluationResult> simulate(String principal, List<Permission.Iam> alike) {
        Permission.Iam first = alike.get(0);
        Map<String, String> context = new TreeMap<>(first.context());
        context.put("aws:RequestedRegion", target.region());
        return AwsFailures.call(
                "iam:SimulatePrincipalPolicy",
                () -> clients
                        .iam()
                        .simulatePrincipalPolicyPaginator(request -> request.policySourceArn(principal)
                                .actionNames(
                                        alike.stream().map(Permission::action).toList())
                                .resourceArns(first.resource())
                                .contextEntries(context.entrySet().stream()
                                        .map(entry -> ContextEntry.builder()
                                                .contextKeyName(entry.getKey())
                                                .contextKeyType(ContextKeyTypeEnum.STRING)
                                                .contextKeyValues(entry.getValue())
                                                .build())
                                        .toList())
                                .overrideConfiguration(BRIEFLY))
                        .evaluationResults()
                        .stream()
                        .toList());
    }

    static Decision decisionOf(String action, List<EvaluationResult> results) {
        return results.stream()
                .filter(result -> action.equalsIgnoreCase(result.evalActionName()))
                .findFirst()
                .map(IamAdapter::decisionOf)
                .orElse(new Decision.Unsure("IAM did not evaluate it"));
    }

    private static Decision decisionOf(EvaluationResult result) {
        if (result.evalDecision() == PolicyEvaluationDecisionType.ALLOWED) {
            return Decision.ALLOWED;
        }
        // With a resource named, the keys are listed under that resource.
        List<String> missing = Stream.concat(
                        result.missingContextValues().stream(),
                        result.resourceSpecificResults().stream().flatMap(one -> one.missingContextValues().stream()))
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            return new Decision.Unsure("a policy has a condition on " + String.join(", ", missing));
        }
        if (result.organizationsDecisionDetail() != null
                && Boolean.FALSE.equals(result.organizationsDecisionDetail().allowedByOrganizations())) {
            return new Decision.Unsure(
                    "a service control policy seems to deny it, but IAM's simulator does not evaluate the conditions of SCPs");
        }
        if (result.permissionsBoundaryDecisionDetail() != null
                && Boolean.FALSE.equals(
                        result.permissionsBoundaryDecisionDetail().allowedByPermissionsBoundary())) {
            return new Decision.Denied("the permissions boundary does not allow it");
        }
        return new Decision.Denied(
                result.evalDecision() == PolicyEvaluationDecisionType.EXPLICIT_DENY
                        ? "an IAM policy denies it"
                        : "no IAM policy allows it");
    }
}
