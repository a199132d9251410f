package dev.upshift.app.access;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Finding;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.port.IamPort;
import dev.upshift.port.PortException;
import dev.upshift.port.RbacPort;
import dev.upshift.port.ReadPorts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tests whether the caller may carry out a plan's steps, so that a missing permission is found before the control plane
 * upgrade.
 */
public record PermissionCheck(ReadPorts ports, IamPort.Caller iam, RbacPort rbac, List<HealthCheck> checks) {
    private static final Pattern IAM_READ = Pattern.compile("\\w+:(Describe|List|Get|Query).*");

    /** The findings of a test, and whether the identity is read-only. */
    private record Result(List<Finding> findings, boolean onlyReads) {}

    public PermissionCheck(ReadPorts ports, IamPort.Caller iam, RbacPort rbac) {
        this(ports, iam, rbac, List.of());
    }

    /** Also tests the permissions that these health checks need. */
    public PermissionCheck including(List<HealthCheck> health) {
        return new PermissionCheck(ports, iam, rbac, health);
    }

    /** For a plan that was made from a snapshot. */
    public static Finding withoutCluster() {
        return PermissionFindings.untested(
                "The IAM and RBAC permissions",
                "The plan was made from a snapshot.",
                "'upshift apply' tests them before its first change, and so does 'upshift apply --dry-run'.");
    }

    /** Plans are often made by a read-only identity and applied by another, so being read-only is no blocker here. */
    public List<Finding> atPlanning(Plan plan) {
        Result result = test(plan, plan.steps());
        return result.onlyReads()
                ? List.of(PermissionFindings.readOnly(
                        result.findings().stream().filter(Finding::blocks).toList()))
                : result.findings();
    }

    public List<Finding> beforeApplying(Plan plan, List<Step> steps) {
        return steps.isEmpty() ? List.of() : test(plan, steps).findings();
    }

    private Result test(Plan plan, List<Step> steps) {
        Result kubernetes = attempt("The Kubernetes permissions", () -> testRbac(plan, steps));
        Result aws = attempt("The IAM permissions", () -> testIam(plan, steps));
        return new Result(
                Stream.concat(aws.findings().stream(), kubernetes.findings().stream())
                        .toList(),
                aws.onlyReads() || kubernetes.onlyReads());
    }

    private Result testRbac(Plan plan, List<Step> steps) {
        Map<Need, String> needs = new LinkedHashMap<>(Map.of(RbacNeeds.LOCK, "The cluster's lock"));
        if (ports.lease().read().isEmpty()) {
            needs.put(RbacNeeds.FIRST_LOCK, "The cluster's lock");
        }
        needs.putAll(needsOf(steps, StepNeeds.KUBERNETES_ONLY, Permission.Rbac.class));
        needs.putAll(needsOfChecks(plan, Permission.Rbac.class));
        Map<Permission.Rbac, Decision> decisions = rbac.review(permissionsOf(needs, Permission.Rbac.class));
        return new Result(
                PermissionFindings.of(doubts(needs, decisions), ""),
                decisions.get(RbacNeeds.LOCK.permission()) instanceof Decision.Denied);
    }

    private Result testIam(Plan plan, List<Step> steps) {
        Map<Need, String> needs = needsOf(steps, new StepNeeds(new IamNeeds(plan, ports, iam)), Permission.Iam.class);
        boolean changesAws = !needs.isEmpty();
        needs.putAll(needsOfChecks(plan, Permission.Iam.class));
        if (needs.isEmpty()) {
            return new Result(List.of(), false);
        }
        String caller = iam.caller();
        Map<Permission.Iam, Decision> decisions = iam.simulate(caller, permissionsOf(needs, Permission.Iam.class));
        return new Result(
                PermissionFindings.of(doubts(needs, decisions), caller),
                changesAws
                        && decisions.entrySet().stream()
                                .filter(entry -> !IAM_READ.matcher(
                                                entry.getKey().action())
                                        .matches())
                                .allMatch(entry -> entry.getValue() instanceof Decision.Denied));
    }

    private Map<Need, String> needsOfChecks(Plan plan, Class<? extends Permission> kind) {
        String[] arn = plan.origin().clusterArn().split(":", -1);
        Map<Need, String> needs = new LinkedHashMap<>();
        checks.forEach(check -> CheckNeeds.of(check, arn[1], arn[3], arn[4])
                .filter(kind::isInstance)
                .ifPresent(permission -> needs.putIfAbsent(Need.of(permission), "Health check " + check.name())));
        return needs;
    }

    /** Each with the first step that has it. */
    private static Map<Need, String> needsOf(List<Step> steps, StepNeeds ofStep, Class<? extends Permission> kind) {
        Map<Need, String> needs = new LinkedHashMap<>();
        steps.forEach(step -> ofStep.of(step)
                .filter(need -> kind.isInstance(need.permission()))
                .forEach(need -> needs.putIfAbsent(need, "Step " + step.id())));
        needs.keySet().removeIf(need -> !need.certain() && needs.containsKey(Need.of(need.permission())));
        return needs;
    }

    private static <P extends Permission> Set<P> permissionsOf(Map<Need, String> needs, Class<P> kind) {
        return needs.keySet().stream().map(Need::permission).map(kind::cast).collect(Collectors.toSet());
    }

    private static List<PermissionFindings.Doubt> doubts(
            Map<Need, String> needs, Map<? extends Permission, Decision> decisions) {
        return needs.entrySet().stream()
                .map(entry -> new PermissionFindings.Doubt(
                        entry.getKey(),
                        requireNonNull(decisions.get(entry.getKey().permission())),
                        entry.getValue()))
                .filter(doubt -> !(doubt.decision() instanceof Decision.Allowed))
                .toList();
    }

    private static Result attempt(String what, Supplier<Result> test) {
        try {
            return test.get();
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.CREDENTIALS_EXPIRED) {
                throw e;
            }
            String compare = "Compare the identity's permissions with 'upshift iam-policy --apply'.";
            // A role with a path is found only through iam:GetRole.
            Optional<String> missing =
                    e.kind() == PortException.Kind.NOT_FOUND ? Optional.of("iam:GetRole") : e.permission();
            String fix = missing.map(
                            permission -> compare + " Or allow " + permission + ", so that Upshift can test them.")
                    .orElse(compare);
            return new Result(
                    List.of(PermissionFindings.untested(what, e.problem().message(), fix)), false);
        }
    }
}
