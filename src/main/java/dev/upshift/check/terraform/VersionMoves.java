package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds downgrades and skipped minor versions, which Terraform treats like any other update. */
@AutoService(Explained.class)
public final class VersionMoves extends PlanRule {
    private static final String OUT_OF_DATE =
            "If it was upgraded outside Terraform, bring the code up to date. For a rollback, add --allow-rollback.";

    public VersionMoves() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_ADDON_DOWN,
                        "An add-on would be downgraded to an older version. This happens when it was"
                                + " updated outside Terraform and the code was not.",
                        "Bring the code up to date, or pass --allow-rollback."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_BAD_VERSION,
                        "A version attribute has a value that is not a version, so the change cannot be checked.",
                        "Correct it, and put it in quotes."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_CNI_SKIPS_MINOR,
                        "The VPC CNI supports version changes of only one minor version at a time.",
                        "Go through each intermediate minor version in a separate apply."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_SKIPS_MINOR,
                        "EKS upgrades a control plane one minor version at a time, but the plan accepts any version.",
                        "Upgrade by one minor version in each apply."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_VERSION_DOWN,
                        "A lower version looks like any other update, but is a rollback. This happens when"
                                + " a cluster was upgraded outside Terraform.",
                        "Bring the code up to date, or pass --allow-rollback."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        return plan.changes()
                .filter(resource -> resource.kind().isEks())
                .flatMap(resource -> resource.shift(resource.versionAttribute()).stream()
                        .flatMap(shift -> new Change(resource, shift, allowed.rollback()).findings().stream()));
    }

    private record Change(Resource resource, Resource.Shift shift, boolean mayGoDown) {
        List<Finding> findings() {
            return resource.kind() == ResourceKind.ADDON ? ofAddon() : ofKubernetes();
        }

        private List<Finding> ofKubernetes() {
            KubeVersion from = shift.from().asKubeVersion().orElse(null);
            KubeVersion to = shift.to().asKubeVersion().orElse(null);
            if (from == null || to == null) {
                return List.of(unreadable());
            }
            List<Finding> found = new ArrayList<>();
            if (to.isBefore(from) && !mayGoDown) {
                found.add(blocker(RuleId.TF_VERSION_DOWN, "That is a lower version.", OUT_OF_DATE));
            }
            boolean jumps = to.major() != from.major() || Math.abs(from.minorsBehind(to)) > 1;
            if (jumps && resource.kind() == ResourceKind.CLUSTER && resource.effect() == Effect.UPDATE) {
                found.add(blocker(
                        RuleId.TF_SKIPS_MINOR,
                        "EKS upgrades a control plane one minor version at a time.",
                        "Upgrade by one minor version in each apply."));
            }
            return found;
        }

        private List<Finding> ofAddon() {
            Version from = shift.from().asVersion().orElse(null);
            Version to = shift.to().asVersion().orElse(null);
            if (from == null || to == null) {
                return List.of(unreadable());
            }
            List<Finding> found = new ArrayList<>();
            if (to.isBefore(from) && !mayGoDown) {
                found.add(blocker(RuleId.TF_ADDON_DOWN, "That is an older add-on version.", OUT_OF_DATE));
            }
            boolean isCni = resource.value(Attribute.ADDON_NAME)
                    .filter(name -> DefaultAddon.VPC_CNI.is(name.text()))
                    .isPresent();
            if (isCni && (to.major() != from.major() || Math.abs(to.minor() - from.minor()) > 1)) {
                found.add(blocker(
                        RuleId.TF_CNI_SKIPS_MINOR,
                        "The VPC CNI must be updated one minor version at a time.",
                        "Go through each intermediate minor version in a separate apply."));
            }
            return found;
        }

        private Finding unreadable() {
            return blocker(
                    RuleId.TF_BAD_VERSION,
                    "At least one of these values is not a valid version.",
                    "Correct it, and put it in quotes.");
        }

        private Finding blocker(RuleId rule, String why, String fix) {
            return about(Finding.blocker(rule), resource, shift.attribute())
                    .saying(resource.address() + " changes its " + shift + ". " + why, fix);
        }
    }
}
