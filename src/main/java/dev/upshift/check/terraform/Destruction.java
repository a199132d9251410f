package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the resources that a Terraform plan destroys, replaces or removes from the state. */
@AutoService(Explained.class)
public final class Destruction implements PlanRule {
    private static final String ALLOWED = "tf-allowed";
    private static final String DESTROY = "tf-destroy";
    private static final String FORGET_ID = "tf-forget";
    private static final String OTHER_DESTROY = "tf-other-destroy";
    private static final String REPLACE_ID = "tf-replace";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.TERRAFORM.rule(
                        ALLOWED,
                        "A resource would be replaced or destroyed, and you allowed that by its address.",
                        "Nothing."),
                Subject.TERRAFORM.rule(
                        DESTROY,
                        "A cluster, node group, Fargate profile, add-on, IAM role or launch template would be"
                                + " destroyed.",
                        "Add a moved block if it was renamed, or pass --allow-destroy with its address."),
                Subject.TERRAFORM.rule(
                        FORGET_ID,
                        "A resource of the cluster would be removed from the Terraform state, so this code no longer manages it.",
                        "Check that it is intended."),
                Subject.TERRAFORM.rule(
                        OTHER_DESTROY,
                        "Some other resource would be destroyed or replaced.",
                        "Check that the cluster does not depend on it."),
                Subject.TERRAFORM.rule(
                        REPLACE_ID,
                        "A cluster, node group, Fargate profile, add-on, IAM role or launch template would"
                                + " be destroyed and recreated, in either order.",
                        "Undo the change that forces the replacement, or pass --allow-replace with its address."));
    }

    @Override
    public Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        Map<Boolean, List<Resource>> byWorth = plan.changes()
                .filter(resource -> resource.effect().endsObject() && !allowed.cover(resource))
                .collect(Collectors.partitioningBy(resource -> resource.kind() != ResourceKind.OTHER));
        List<Resource> waived = plan.changes()
                .filter(resource -> resource.effect().endsObject() && allowed.cover(resource))
                .toList();
        return Stream.of(
                        byWorth.getOrDefault(true, List.of()).stream().map(Destruction::vital),
                        PlanRule.eachOf(byWorth.getOrDefault(false, List.of()), Destruction::other),
                        PlanRule.eachOf(waived, Destruction::waived),
                        plan.changes()
                                .filter(resource ->
                                        resource.effect() == Effect.FORGET && resource.kind() != ResourceKind.OTHER)
                                .map(Destruction::forgotten))
                .flatMap(Function.identity());
    }

    private static Finding vital(Resource resource) {
        if (resource.effect() == Effect.REPLACE) {
            return at(Finding.blocker(REPLACE_ID), resource)
                    .saying(
                            what(resource) + " " + resource.kind().loss(),
                            "Undo the change that forces the replacement. If it is intended, add --allow-replace with its address.");
        }
        return at(Finding.blocker(DESTROY), resource)
                .saying(
                        what(resource) + " " + resource.kind().loss(),
                        "Check the variable files and the workspace. If it was renamed, add a moved block. If it is intended, add --allow-destroy with its address.");
    }

    private static Finding other(Resource resource) {
        return at(Finding.warning(OTHER_DESTROY), resource)
                .saying(what(resource), "Check that it is intended, and that the cluster does not depend on it.");
    }

    private static Finding waived(Resource resource) {
        return at(Finding.info(ALLOWED), resource).saying(what(resource), "Nothing: you allowed it.");
    }

    private static Finding forgotten(Resource resource) {
        return PlanRule.about(Finding.warning(FORGET_ID), resource)
                .saying(
                        resource.address() + " would be removed from the Terraform state. The "
                                + resource.kind().noun() + " still exists, but this code no longer manages it.",
                        "Check that it is intended.");
    }

    private static Finding.Builder at(Finding.Builder finding, Resource resource) {
        return resource.forcedBy().isEmpty()
                ? PlanRule.about(finding, resource)
                : PlanRule.about(finding, resource, resource.forcedBy().get(0));
    }

    private static String what(Resource resource) {
        return resource.address() + (resource.effect() == Effect.REPLACE ? " would be replaced" : " would be destroyed")
                + cause(resource) + ".";
    }

    private static String cause(Resource resource) {
        if (!resource.forcedBy().isEmpty()) {
            return ", because of a change of " + String.join(" and ", resource.forcedBy());
        }
        return switch (Objects.requireNonNullElse(resource.reason(), "")) {
            case "replace_because_tainted" -> ", because it is tainted";
            case "replace_by_request" -> ", as -replace asked";
            case "replace_by_triggers" -> ", because of its replace_triggered_by";
            case "delete_because_no_resource_config" -> ", because its block is gone";
            case "delete_because_no_module" -> ", because its module is gone";
            case "delete_because_count_index", "delete_because_each_key" ->
                ", because count or for_each no longer has its key";
            case "delete_because_wrong_repetition" ->
                ", because its block has changed between count, for_each and neither";
            default -> "";
        };
    }
}
