package dev.upshift.check.terraform;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Checks that a Terraform plan does what one of Upshift's steps says, and no more.
 *
 * @param address the resource that the step changes
 * @param wanted the values that the step gives it
 * @param forced an explicit flag allows {@code force_update_version}
 * @param mayChange addresses that the settings allow to change along with it
 * @param earlier for a dry plan, the values that unfinished earlier steps give their resources. The plan shows those
 *     changes too, but they will have been made when this step starts.
 */
public record StepScope(
        String address,
        Map<Attribute, String> wanted,
        boolean forced,
        List<String> mayChange,
        Map<UpdateSubject, Map<Attribute, String>> earlier) {

    /** These only steer the update, or follow from it. */
    private static final Set<String> INCIDENTAL =
            Set.of("force_update_version", "release_version", "resolve_conflicts_on_update", "timeouts");

    public Stream<Finding> check(TerraformPlan plan) {
        return Stream.of(
                        misses(plan),
                        subjectIn(plan).stream().flatMap(this::excessOf),
                        PlanRule.eachOf(others(plan), this::alongside))
                .flatMap(findings -> findings);
    }

    /** The ways in which the step's variables fail to give its resource the step's values. */
    public Stream<Finding> misses(TerraformPlan plan) {
        return subjectIn(plan)
                .map(this::missesOf)
                .orElseGet(() -> Stream.of(Finding.blocker(RuleId.TF_MISSES_STEP)
                        .keyedBy(address)
                        .saying(
                                "With the step's variables, the plan does not change " + address + ".",
                                "Check the variables that the settings name, and any ignore_changes.")));
    }

    /** Whether the plan replaces nodes that are not the step's own. */
    public boolean replacesOtherNodes(TerraformPlan plan) {
        return others(plan).stream().anyMatch(StepScope::replacesNodes);
    }

    /** Whether the plan includes a change that an earlier step will make. */
    public boolean looksAhead(TerraformPlan plan) {
        return plan.changes().anyMatch(resource -> !resource.address().equals(address) && isOfEarlierStep(resource));
    }

    public Optional<Resource> subjectIn(TerraformPlan plan) {
        return plan.changes()
                .filter(resource -> resource.address().equals(address))
                .findFirst();
    }

    private List<Resource> others(TerraformPlan plan) {
        // The EKS module makes each node group wait on a time_sleep that is recreated with every control plane upgrade.
        return plan.changes()
                .filter(resource -> !resource.address().equals(address)
                        && !resource.type().startsWith("time_")
                        && !isOfEarlierStep(resource))
                .filter(resource ->
                        replacesNodes(resource) || mayChange.stream().noneMatch(resource::isNamedBy))
                .toList();
    }

    private boolean isOfEarlierStep(Resource resource) {
        Attribute version = resource.versionAttribute();
        return resource.effect() == Effect.UPDATE
                && resource.subject()
                        .map(earlier::get)
                        .filter(values -> !values.containsKey(version)
                                || resource.after(version)
                                        .filter(planned -> !planned.is(values.get(version)))
                                        .isEmpty())
                        .isPresent();
    }

    /** Any change of an Auto Scaling group counts, because it may start an instance refresh. */
    public static boolean replacesNodes(Resource resource) {
        if (resource.type().equals("aws_autoscaling_group")) {
            return resource.effect() != Effect.CREATE;
        }
        if (resource.kind() != ResourceKind.NODEGROUP) {
            return false;
        }
        return resource.effect().endsObject()
                || (resource.effect() == Effect.UPDATE
                        && NodegroupChanges.causeOfUpdate(resource).isPresent());
    }

    private Finding alongside(Resource other) {
        Finding.Builder finding = PlanRule.about(Finding.blocker(RuleId.TF_EXCEEDS_STEP), other);
        return replacesNodes(other)
                ? finding.saying(
                        other.address() + " would replace its nodes along with " + address
                                + ", outside the gates of a node group update. terraform.mayChange never allows that.",
                        "Remove the dependency between the two. Or give that group a version variable of its own, pin its AMI, and name the variables in the settings. In terraform-aws-modules/eks, set kubernetes_version (cluster_version before v21) and use_latest_ami_release_version = false in the group's entry.")
                : finding.saying(
                        other.address() + " would change along with " + address + ".",
                        "Apply that change by itself first, or name it under terraform.mayChange in the settings.");
    }

    private Stream<Finding> missesOf(Resource subject) {
        return new TreeMap<>(wanted)
                .entrySet().stream()
                        .filter(value -> subject.after(value.getKey())
                                .filter(given -> given.is(value.getValue()))
                                .isEmpty())
                        .map(value -> miss(subject, value.getKey()));
    }

    private Finding miss(Resource subject, Attribute attribute) {
        String planned = subject.after(attribute).map(Value::toString).orElse("unknown");
        String hint = attribute == Attribute.RELEASE
                ? " terraform-aws-modules/eks ignores ami_release_version unless use_latest_ami_release_version is false."
                : "";
        return PlanRule.about(Finding.blocker(RuleId.TF_MISSES_STEP), subject, attribute)
                .saying(
                        "The %s of %s would be %s, not %s."
                                .formatted(attribute, address, planned, wanted.get(attribute)),
                        "Check the variables that the settings name." + hint);
    }

    private Stream<Finding> excessOf(Resource subject) {
        List<Finding> found = new ArrayList<>();
        Set<String> expected = new HashSet<>(INCIDENTAL);
        wanted.keySet().forEach(attribute -> expected.add(attribute.argument()));
        if (!mayChange.isEmpty()) {
            expected.add(Attribute.TEMPLATE_VERSION.argument());
        }
        Stream.concat(
                        subject.detail().changed().stream(),
                        subject.detail().unknown().stream().map(Attribute::argument))
                .distinct()
                .filter(argument -> !expected.contains(argument))
                .map(argument -> beyond(subject, argument))
                .forEach(found::add);
        if (Uncertainty.isForced(subject) && !forced) {
            found.add(PlanRule.about(Finding.blocker(RuleId.TF_EXCEEDS_STEP), subject, Attribute.FORCE)
                    .saying(
                            address
                                    + " has force_update_version on, but the plan that you approved does not force any update.",
                            "Turn it off, or plan again with --force-nodegroup or --force-insights."));
        }
        return found.stream();
    }

    private Finding beyond(Resource subject, String argument) {
        return PlanRule.about(Finding.blocker(RuleId.TF_EXCEEDS_STEP), subject, argument)
                .saying(
                        "The plan also changes " + argument + " of " + address + ".",
                        argument.equals(Attribute.DESIRED_SIZE.argument())
                                ? "Name the node group's size variables in the settings, or put its desired size in ignore_changes."
                                : "Apply that change by itself first, or remove it from the code.");
    }
}
