package dev.upshift.check.terraform;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the resources that a Terraform plan destroys, replaces or removes from the state. */
@AutoService(Explained.class)
public final class Destruction extends PlanRule {

    public Destruction() {
        super(
                Subject.TERRAFORM.rule(
                        RuleId.TF_ALLOWED,
                        "A resource would be replaced or destroyed, or its update takes access away, and you allowed that by its address.",
                        "Nothing."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_DESTROY,
                        "A part of the cluster, something that gives access to it, or something that holds data would be destroyed.",
                        "Add a moved block if it was renamed, or pass --allow-destroy with its address."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_FORGET,
                        "A resource of the cluster would be removed from the Terraform state, so this code no longer manages it.",
                        "Check that it is intended."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_OTHER_DESTROY,
                        "Some other resource would be destroyed or replaced.",
                        "Check that the cluster does not depend on it."),
                Subject.TERRAFORM.rule(
                        RuleId.TF_REPLACE,
                        "A part of the cluster, something that gives access to it, or something that holds data would be destroyed and recreated, in either order.",
                        "Undo the change that forces the replacement, or pass --allow-replace with its address."));
    }

    @Override
    Stream<Finding> check(TerraformPlan plan, Allowances allowed) {
        List<Resource> ending = plan.changes()
                .filter(resource -> resource.effect().endsObject() && !resource.isTimer())
                .toList();
        Predicate<Resource> isVital = new Dependencies(plan)::isVital;
        List<Resource> unasked =
                ending.stream().filter(resource -> !allowed.cover(resource)).toList();
        return Stream.of(
                        eachOf(unasked.stream().filter(isVital).toList(), Destruction::vital),
                        eachOf(unasked.stream().filter(isVital.negate()).toList(), Destruction::other),
                        eachOf(ending.stream().filter(allowed::cover).toList(), Destruction::waived),
                        plan.changes()
                                .filter(resource -> resource.effect() == Effect.FORGET)
                                .filter(isVital)
                                .map(Destruction::forgotten))
                .flatMap(Function.identity());
    }

    private static Finding vital(Resource resource) {
        if (resource.effect() == Effect.REPLACE) {
            return at(Finding.blocker(RuleId.TF_REPLACE), resource)
                    .saying(
                            what(resource) + " " + resource.kind().loss(),
                            "Undo the change that forces the replacement. If it is intended, add --allow-replace with its address.");
        }
        return at(Finding.blocker(RuleId.TF_DESTROY), resource)
                .saying(
                        what(resource) + " " + resource.kind().loss(),
                        "Check the variable files and the workspace. If it was renamed, add a moved block. If it is intended, add --allow-destroy with its address.");
    }

    private static Finding other(Resource resource) {
        return at(Finding.warning(RuleId.TF_OTHER_DESTROY), resource)
                .saying(what(resource), "Check that it is intended, and that the cluster does not depend on it.");
    }

    private static Finding waived(Resource resource) {
        return at(Finding.info(RuleId.TF_ALLOWED), resource).saying(what(resource), "Nothing: you allowed it.");
    }

    private static Finding forgotten(Resource resource) {
        return about(Finding.warning(RuleId.TF_FORGET), resource)
                .saying(
                        resource.address() + " would be removed from the Terraform state. The "
                                + resource.kind().noun() + " still exists, but this code no longer manages it.",
                        "Check that it is intended.");
    }

    private static Finding.Builder at(Finding.Builder finding, Resource resource) {
        return resource.forcedBy().isEmpty()
                ? about(finding, resource)
                : about(finding, resource, resource.forcedBy().get(0));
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
