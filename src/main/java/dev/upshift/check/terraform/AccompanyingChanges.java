package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.Words;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds drift, and changes to other resources, in a Terraform plan that changes a cluster. */
@AutoService(Explained.class)
public final class AccompanyingChanges implements PlanRule {
    private static final String DRIFT = "tf-drift";
    private static final String UNRELATED = "tf-unrelated";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.TERRAFORM.rule(
                        DRIFT,
                        "A resource was changed outside Terraform, and an apply may undo that.",
                        "Put the change into the code."),
                Subject.TERRAFORM.rule(
                        UNRELATED,
                        "Other resources change in the same apply as the cluster, so a failure is harder to"
                                + " diagnose and to undo.",
                        "Plan with the -target list that the finding gives."));
    }

    @Override
    public Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        return Stream.concat(PlanRule.eachOf(plan.drift(), AccompanyingChanges::drift), unrelated(plan));
    }

    private static Finding drift(Resource resource) {
        Optional<Resource.Shift> version = resource.shift(resource.versionAttribute());
        String what = version.map(shift -> ": its " + shift)
                .orElse(
                        resource.detail().changed().isEmpty()
                                ? ""
                                : ": " + Words.some(resource.detail().changed()));
        Finding.Builder finding = Finding.warning(DRIFT);
        return version.map(shift -> PlanRule.about(finding, resource, shift.attribute()))
                .orElseGet(() -> PlanRule.about(finding, resource))
                .saying(
                        resource.address() + (resource.effect() == Effect.DESTROY ? " was deleted" : " was changed")
                                + " outside Terraform" + what + ".",
                        "Put the change into the code, or the apply may undo it.");
    }

    private static Stream<Finding> unrelated(TerraformPlan plan) {
        List<Resource> ofEks =
                plan.changes().filter(resource -> resource.kind().isEks()).toList();
        if (ofEks.isEmpty()) {
            return Stream.empty();
        }
        boolean usesNewTemplate = ofEks.stream()
                .anyMatch(group -> group.isUnknown(Attribute.TEMPLATE_VERSION)
                        || group.shift(Attribute.TEMPLATE_VERSION).isPresent());
        String fix = "To exclude everything that the cluster's changes do not depend on, plan with "
                + ofEks.stream()
                        .map(resource -> "-target='" + resource.address().replace("'", "'\\''") + "'")
                        .collect(Collectors.joining(" "));
        List<Resource> others = plan.changes()
                .filter(resource -> !resource.kind().isEks()
                        && !(usesNewTemplate && resource.kind() == ResourceKind.LAUNCH_TEMPLATE))
                .toList();
        return PlanRule.eachOf(
                others,
                resource -> PlanRule.about(Finding.warning(UNRELATED), resource)
                        .saying(resource.address() + " changes in the same apply as the cluster.", fix));
    }
}
