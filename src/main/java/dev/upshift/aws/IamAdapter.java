package dev.upshift.aws;

import dev.upshift.aws.client.AwsFields;
import dev.upshift.aws.client.Clients;
import dev.upshift.aws.client.EksCalls;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.model.terraform.Resource;
import dev.upshift.port.IamPort;
import dev.upshift.port.PortException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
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
import software.amazon.awssdk.services.iam.model.GetRoleResponse;
import software.amazon.awssdk.services.iam.model.PolicyEvaluationDecisionType;
import software.amazon.awssdk.services.iam.model.SimulatePrincipalPolicyRequest;

/** Implements {@link IamPort} with the AWS APIs. */
record IamAdapter(Target.Eks target, EksCalls calls, Clients clients) implements IamPort.Caller {
    private static final Pattern SESSION = Pattern.compile("arn:([^:]+):sts::(\\d+):assumed-role/([^/]+)/.+");

    /** Many private networks have no route to IAM, and a permission check that cannot be made must not delay a run. */
    private static final AwsRequestOverrideConfiguration BRIEFLY = AwsRequestOverrideConfiguration.builder()
            .apiCallTimeout(Duration.ofSeconds(20))
            .build();

    @Override
    public RolePermissions simulate(ObjectRef workload, String roleArn, List<String> actions) {
        List<EvaluationResult> results =
                simulate(request -> request.policySourceArn(roleArn).actionNames(actions));
        List<String> denied = new ArrayList<>();
        List<String> undecided = new ArrayList<>();
        for (String action : actions) {
            Decision decision = decisionOf(action, results);
            if (!(decision instanceof Decision.Allowed)) {
                (decision instanceof Decision.Denied ? denied : undecided).add(action);
            }
        }
        return new RolePermissions(workload, roleArn, List.copyOf(denied), List.copyOf(undecided));
    }

    @Override
    public String caller() {
        if (target.roleArn() != null) {
            return target.roleArn();
        }
        String arn = AwsFields.required(
                clients.sts(
                                "GetCallerIdentity",
                                sts -> sts.getCallerIdentity(request -> request.overrideConfiguration(BRIEFLY)))
                        .arn(),
                "the caller's ARN");
        Matcher session = SESSION.matcher(arn);
        return session.matches() ? roleOf(session) : arn;
    }

    /** A session's ARN leaves out the role's path, which every role of IAM Identity Center has. */
    private String roleOf(Matcher session) {
        String name = session.group(3);
        try {
            GetRoleResponse answer = clients.iam(
                    "GetRole",
                    iam -> iam.getRole(request -> request.roleName(name).overrideConfiguration(BRIEFLY)));
            return AwsFields.required(answer.role(), "role " + name).arn();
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
        String name = ref.name();
        if (ref.is(ObjectKind.NODEGROUP)) {
            return calls.describeNodegroup(name).flatMap(group -> resource(group.nodegroupArn(), group.tags()));
        }
        if (ref.is(ObjectKind.ADDON)) {
            return calls.describeAddon(name).flatMap(addon -> resource(addon.addonArn(), addon.tags()));
        }
        if (ref.is(ObjectKind.FARGATE_PROFILE)) {
            return calls.describeFargateProfile(name)
                    .flatMap(profile -> resource(profile.fargateProfileArn(), profile.tags()));
        }
        if (ref.is(ObjectKind.AUTO_SCALING_GROUP)) {
            return new AutoScalingAdapter(clients)
                    .describe(name)
                    .flatMap(group -> resource(
                            group.autoScalingGroupARN(),
                            group.tags().stream()
                                    .collect(Collectors.toMap(
                                            TagDescription::key, tag -> AwsFields.text(tag.value())))));
        }
        throw new IllegalArgumentException(ref + " has no ARN.");
    }

    private static Optional<Resource> resource(@Nullable String arn, Map<String, String> tags) {
        return Optional.ofNullable(arn).map(known -> new Resource(known, tags));
    }

    @Override
    public boolean setsTags(Nodegroup.Template template) {
        return new Ec2Adapter(clients)
                .dataOf(template)
                .filter(data -> !data.tagSpecifications().isEmpty())
                .isPresent();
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
        List<ContextEntry> entries = context.entrySet().stream()
                .map(entry -> ContextEntry.builder()
                        .contextKeyName(entry.getKey())
                        .contextKeyType(ContextKeyTypeEnum.STRING)
                        .contextKeyValues(entry.getValue())
                        .build())
                .toList();
        return simulate(request -> request.policySourceArn(principal)
                .actionNames(alike.stream().map(Permission::action).toList())
                .resourceArns(first.resource())
                .contextEntries(entries)
                .overrideConfiguration(BRIEFLY));
    }

    private List<EvaluationResult> simulate(Consumer<SimulatePrincipalPolicyRequest.Builder> request) {
        return clients.iam(
                "SimulatePrincipalPolicy",
                iam -> iam.simulatePrincipalPolicyPaginator(request).evaluationResults().stream()
                        .toList());
    }

    private static Decision decisionOf(String action, List<EvaluationResult> results) {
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
