package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds values in a Terraform plan that are unknown until apply, and updates that may be forced. */
@AutoService(Explained.class)
public final class Uncertainty extends PlanRule {

    static final String FIX = "Apply what it depends on first, with -target, and plan again.";

    private static final List<Attribute> JUDGED = List.of(
            Attribute.NAME,
            Attribute.CLUSTER_NAME,
            Attribute.VERSION,
            Attribute.TEMPLATE_VERSION,
            Attribute.DESIRED_SIZE,
            Attribute.MAX_SIZE,
            Attribute.UPDATE_STRATEGY);

    public Uncertainty() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_FORCE_UPDATE,
                        "With force_update_version, a node group's pods are deleted regardless of their"
                                + " PDBs, and a cluster ignores its readiness insights.",
                        "Turn it off, unless that is intended."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_UNKNOWN_VALUE,
                        "A name, version or size is known only at apply, so the guard could not check it.",
                        "Apply what it depends on first, and plan again."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        List<Resource> updated = plan.changes()
                .filter(resource ->
                        resource.effect() == Effect.UPDATE && resource.kind().isEks())
                .toList();
        return Stream.of(
                        updated.stream().flatMap(Uncertainty::unknown),
                        unpinnedAddons(updated),
                        updated.stream().filter(Uncertainty::isForced).map(Uncertainty::forced))
                .flatMap(Function.identity());
    }

    /** The EKS module looks up the version of every add-on that is not pinned, after the control plane upgrade. */
    private static Stream<Finding> unpinnedAddons(List<Resource> updated) {
        List<Resource> addons = updated.stream()
                .filter(resource -> resource.isUnknown(Attribute.ADDON_VERSION))
                .toList();
        String names = Words.list(addons.stream()
                .map(addon ->
                        addon.value(Attribute.ADDON_NAME).map(Value::toString).orElse(addon.address()))
                .toList());
        return addons.stream()
                .limit(1)
                .map(first -> about(Finding.warning(RuleId.TF_UNKNOWN_VALUE), first, Attribute.ADDON_VERSION)
                        .saying(
                                "The addon_version of " + names
                                        + " is unknown until apply, so a downgrade or a skipped minor version would not be found.",
                                "Pin each addon_version. 'upshift plan upgrade' shows the versions that fit."));
    }

    private static Stream<Finding> unknown(Resource resource) {
        return JUDGED.stream()
                .filter(resource::isUnknown)
                .map(attribute -> about(Finding.warning(RuleId.TF_UNKNOWN_VALUE), resource, attribute)
                        .saying(
                                "The " + attribute + " of " + resource.address()
                                        + " is unknown until apply, so it was not checked.",
                                FIX));
    }

    static boolean isForced(Resource resource) {
        return resource.after(Attribute.FORCE).filter(force -> force.is("true")).isPresent();
    }

    private static Finding forced(Resource resource) {
        String effect = resource.kind() == ResourceKind.CLUSTER
                ? "EKS's readiness insights will not stop a control plane upgrade"
                : "pods are deleted regardless of their PDBs";
        return about(Finding.warning(RuleId.TF_FORCE_UPDATE), resource, Attribute.FORCE)
                .saying(
                        resource.address() + " has force_update_version on, so " + effect + ".",
                        "Turn it off, unless that is intended.");
    }
}
