package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds values in a Terraform plan that are unknown until apply, and updates that may be forced. */
@AutoService(Explained.class)
public final class Uncertainty implements PlanRule {
    static final String FORCE = "tf-force-update";
    private static final String UNKNOWN_VALUE = "tf-unknown-value";

    private static final List<Attribute> JUDGED = List.of(
            Attribute.NAME,
            Attribute.CLUSTER_NAME,
            Attribute.VERSION,
            Attribute.ADDON_VERSION,
            Attribute.TEMPLATE_VERSION,
            Attribute.DESIRED_SIZE,
            Attribute.MAX_SIZE,
            Attribute.UPDATE_STRATEGY);

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.TERRAFORM.rule(
                        FORCE,
                        "With force_update_version, a node group's pods are deleted regardless of their"
                                + " PDBs, and a cluster ignores its readiness insights.",
                        "Turn it off, unless that is intended."),
                Subject.TERRAFORM.rule(
                        UNKNOWN_VALUE,
                        "A name, version or size is known only at apply, so the guard could not check it.",
                        "Apply what it depends on first, and plan again."));
    }

    @Override
    public Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        return plan.changes()
                .filter(resource ->
                        resource.effect() == Effect.UPDATE && resource.kind().isEks())
                .flatMap(resource -> Stream.concat(unknown(resource), forced(resource).stream()));
    }

    private static Stream<Finding> unknown(Resource resource) {
        return JUDGED.stream()
                .filter(resource::isUnknown)
                .map(attribute -> PlanRule.about(Finding.warning(UNKNOWN_VALUE), resource, attribute)
                        .saying(
                                "The " + attribute + " of " + resource.address()
                                        + " is unknown until apply, so it was not checked.",
                                "Apply what it depends on first, with -target, and plan again."));
    }

    static boolean isForced(Resource resource) {
        return resource.after(Attribute.FORCE).filter(force -> force.is("true")).isPresent();
    }

    private static Optional<Finding> forced(Resource resource) {
        String effect = resource.kind() == ResourceKind.CLUSTER
                ? "EKS's readiness insights will not stop a control plane upgrade"
                : "pods are deleted regardless of their PDBs";
        return Optional.of(resource)
                .filter(Uncertainty::isForced)
                .map(unused -> PlanRule.about(Finding.warning(FORCE), resource, Attribute.FORCE)
                        .saying(
                                resource.address() + " has force_update_version on, so " + effect + ".",
                                "Turn it off, unless that is intended."));
    }
}
