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
import dev.upshift.model.terraform.Ties;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds drift, and changes to other resources, in a Terraform plan that changes a cluster. */
@AutoService(Explained.class)
public final class AccompanyingChanges extends PlanRule {

    /** AWS or another resource sets these, so they change with no edit by anyone. */
    private static final Set<String> COMPUTED = Set.of(
            "attachment_count",
            "inline_policy",
            "latest_version",
            "managed_policy_arns",
            "modified_at",
            "platform_version",
            "resources",
            "status");

    public AccompanyingChanges() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_DRIFT,
                        "A resource was changed outside Terraform, and an apply may undo that.",
                        "Put the change into the code."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_UNRELATED,
                        "Other resources change in the same apply as the cluster, so a failure is harder to"
                                + " diagnose and to undo.",
                        "Plan with the -target list that the finding gives."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        Set<String> addresses = plan.drift().stream().map(Resource::address).collect(Collectors.toSet());
        Map<String, Resource> planned = plan.resources().stream()
                .filter(resource -> addresses.contains(resource.address()))
                .collect(Collectors.toMap(Resource::address, resource -> resource, (first, deposed) -> first));
        List<Resource> atRisk = plan.drift().stream()
                .filter(drifted -> mayBeUndone(drifted, planned.get(drifted.address())))
                .toList();
        return Stream.concat(eachOf(atRisk, AccompanyingChanges::drift), unrelated(plan));
    }

    /** @param planned missing if the plan does not say what happens to the resource */
    private static boolean mayBeUndone(Resource drifted, @Nullable Resource planned) {
        if (drifted.effect() != Effect.UPDATE
                || drifted.shift(drifted.versionAttribute()).isPresent()) {
            return true;
        }
        List<String> edited = drifted.detail().changed().stream()
                .filter(argument -> !COMPUTED.contains(argument))
                .toList();
        if (edited.isEmpty() || planned == null) {
            return !edited.isEmpty();
        }
        boolean hasDetail = planned.kind().isEks() && planned.effect() == Effect.UPDATE;
        return hasDetail ? edited.stream().anyMatch(planned.detail().changed()::contains) : planned.changes();
    }

    private static Finding drift(Resource resource) {
        Optional<Resource.Shift> version = resource.shift(resource.versionAttribute());
        String what = version.map(shift -> ": its " + shift)
                .orElse(
                        resource.detail().changed().isEmpty()
                                ? ""
                                : ": " + Words.some(resource.detail().changed()));
        Finding.Builder finding = Finding.warning(RuleId.TF_DRIFT);
        return version.map(shift -> about(finding, resource, shift.attribute()))
                .orElseGet(() -> about(finding, resource))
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
                                || group.shift(Attribute.TEMPLATE_VERSION).isPresent())
                || plan.changes().anyMatch(AccompanyingChanges::replacesOwnNodes);
        String fix =
                "To exclude everything that the cluster's changes do not depend on, add this to your plan command:\n"
                        + plan.changes()
                                .filter(resource -> resource.kind().isEks() || replacesOwnNodes(resource))
                                .map(resource ->
                                        "    -target='" + resource.address().replace("'", "'\\''") + "'")
                                .distinct()
                                .collect(Collectors.joining(" \\\n"));
        List<Resource> others = plan.changes()
                .filter(resource -> !isPartOfUpgrade(resource)
                        && !(usesNewTemplate && resource.kind() == ResourceKind.LAUNCH_TEMPLATE))
                .toList();
        return eachOf(
                others,
                resource -> about(Finding.warning(RuleId.TF_UNRELATED), resource)
                        .saying(resource.address() + " changes in the same apply as the cluster.", fix));
    }

    private static boolean isPartOfUpgrade(Resource resource) {
        return resource.kind().isEks()
                || resource.isTimer()
                || replacesOwnNodes(resource)
                || (resource.effect() == Effect.UPDATE && resource.ties().has(Ties.Mark.FOLLOWS_OTHERS));
    }

    private static boolean replacesOwnNodes(Resource resource) {
        return resource.ties().has(Ties.Mark.REFRESHES_INSTANCES);
    }
}
