package dev.upshift.app.access;

import static java.util.Objects.requireNonNull;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.access.Decision;
import dev.upshift.model.access.Permission;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Turns the results of a permission test into findings, one for each action. */
@AutoService(Explained.class)
public final class PermissionFindings implements Explained {

    /** A permission that was not simply allowed, with the first step that needs it. */
    record Doubt(Need need, Decision decision, String neededBy) {
        boolean isDenial() {
            return need.certain() && decision instanceof Decision.Denied;
        }
    }

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.PERMISSIONS.rule(
                        RuleId.PERMISSION_DENIED,
                        "IAM or Kubernetes RBAC denies something that a step needs. The run would fail at that step, perhaps after the control plane upgrade.",
                        "Grant the permission; 'upshift iam-policy --apply' prints all required "
                                + "permissions. If another identity will apply the plan, plan with a read-only "
                                + "identity, or ignore the finding."),
                Subject.PERMISSIONS.rule(
                        RuleId.PERMISSION_UNSURE,
                        "The test could not tell whether a step is allowed: a policy has a condition that"
                                + " can be evaluated only for the real request, or the step may not need the "
                                + "permission.",
                        "Read the policy, and grant the permission if in doubt."),
                Subject.PERMISSIONS.rule(
                        RuleId.PERMISSIONS_UNTESTED,
                        "The permissions could not be tested, so a missing permission is found only when "
                                + "its step runs.",
                        "Allow iam:SimulatePrincipalPolicy and iam:GetRole, or compare the identity's policies with 'upshift iam-policy --apply'."),
                Subject.PERMISSIONS.rule(
                        RuleId.PERMISSIONS_READ_ONLY,
                        "The identity that made the plan may only read the cluster, so another one must apply it.",
                        "Run 'upshift apply --dry-run' as that identity to test its permissions."));
    }

    static List<Finding> of(List<Doubt> doubts, String caller) {
        return doubts.stream()
                .collect(Collectors.groupingBy(
                        doubt -> Map.entry(doubt.need().permission().action(), doubt.isDenial()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(alike -> finding(alike, caller))
                .toList();
    }

    private static Finding finding(List<Doubt> alike, String caller) {
        Doubt first = alike.get(0);
        Permission permission = first.need().permission();
        String what = permission.action()
                + permission.scope()
                + (alike.size() > 1 ? " (and " + (alike.size() - 1) + " more like it)" : "");
        String who = permission instanceof Permission.Iam ? caller : "this identity";
        Finding.Builder finding = (first.isDenial()
                        ? Finding.blocker(RuleId.PERMISSION_DENIED)
                        : Finding.warning(RuleId.PERMISSION_UNSURE))
                .about(ObjectKind.PERMISSION.named(permission.action()));
        if (first.decision() instanceof Decision.Denied denied) {
            return finding.saying(
                    "%s %s %s, which is denied to %s: %s."
                            .formatted(
                                    first.neededBy(), first.isDenial() ? "needs" : "may need", what, who, denied.why()),
                    fixFor(permission));
        }
        return finding.saying(
                "%s needs %s. The test cannot tell whether %s has that: %s."
                        .formatted(first.neededBy(), what, who, ((Decision.Unsure) first.decision()).why()),
                "Check the policy yourself before you apply the plan.");
    }

    private static String fixFor(Permission permission) {
        if (permission instanceof Permission.Iam) {
            return "Grant the permission. 'upshift iam-policy --apply --only iam' prints the whole policy.";
        }
        return "Grant the permission. 'upshift iam-policy --apply --only rbac' prints the roles. To run Helm, "
                + "the identity must also be allowed to change every object of the chart.";
    }

    static Finding untested(String what, String why, String fix) {
        return Finding.warning(RuleId.PERMISSIONS_UNTESTED)
                .keyedBy(what)
                .saying(
                        what + " were not tested, so a missing permission is found only when its step runs. " + why,
                        fix);
    }

    static Finding readOnly(List<Finding> denials) {
        List<String> actions = denials.stream()
                .map(denial -> requireNonNull(denial.object()).name())
                .toList();
        return Finding.info(RuleId.PERMISSIONS_READ_ONLY)
                .saying(
                        "This identity cannot apply the plan. It is denied " + String.join(", ", actions) + ".",
                        "Run 'upshift apply --dry-run' as the identity that will apply it. That tests its permissions.");
    }
}
