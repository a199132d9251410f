package dev.upshift.check.terraform;

import dev.upshift.model.Finding;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.model.terraform.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that a Terraform plan does what one of Upshift's steps says, and no more.
 *
 * @param address the resource that the step changes
 * @param wanted the values that the step gives it
 * @param forced an explicit flag allows {@code force_update_version}
 * @param mayChange addresses that the settings allow to change along with it
 */
public record StepScope(String address, Map<Attribute, String> wanted, boolean forced, List<String> mayChange) {
    private static final String EXCEEDS = "tf-exceeds-step";

    /** These only steer the update, or follow from it. */
    private static final Set<String> INCIDENTAL =
            Set.of("force_update_version", "release_version", "resolve_conflicts_on_update", "timeouts");

    Stream<Finding> check(TerraformPlan plan) {
        Optional<Resource> subject = plan.changes()
                .filter(resource -> resource.address().equals(address))
                .findFirst();
        // The EKS module makes each node group wait on a time_sleep that is recreated with every control plane upgrade.
        List<Resource> others = plan.changes()
                .filter(resource -> !resource.address().equals(address)
                        && !resource.type().startsWith("time_")
                        && mayChange.stream().noneMatch(resource::isNamedBy))
                .toList();
        return Stream.concat(
                subject.map(this::ofSubject)
                        .orElseGet(() -> Stream.of(Finding.blocker("tf-misses-step")
                                .saying(
                                        "With the step's variables, the plan does not change " + address + ".",
                                        "Check the variables that the settings name, and any ignore_changes."))),
                PlanRule.eachOf(
                        others,
                        resource -> PlanRule.about(Finding.blocker(EXCEEDS), resource)
                                .saying(
                                        resource.address() + " would change along with " + address + ".",
                                        "Apply that change by itself first, or name it under terraform.mayChange in the settings.")));
    }

    private Stream<Finding> ofSubject(Resource subject) {
        List<Finding> found = new ArrayList<>();
        wanted.forEach((attribute, value) -> {
            if (subject.after(attribute).filter(planned -> planned.is(value)).isEmpty()) {
                found.add(PlanRule.about(Finding.blocker("tf-misses-step"), subject, attribute)
                        .saying(
                                "The %s of %s would be %s, not %s."
                                        .formatted(
                                                attribute,
                                                address,
                                                subject.after(attribute)
                                                        .map(Value::toString)
                                                        .orElse("unknown"),
                                                value),
                                "Check the variables that the settings name."));
            }
        });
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
            found.add(PlanRule.about(Finding.blocker(EXCEEDS), subject, Attribute.FORCE)
                    .saying(
                            address
                                    + " has force_update_version on, but the plan that you approved does not force any update.",
                            "Turn it off, or plan again with --force-nodegroup or --force-insights."));
        }
        return found.stream();
    }

    private Finding beyond(Resource subject, String argument) {
        return PlanRule.about(Finding.blocker(EXCEEDS), subject, argument)
                .saying(
                        "The plan also changes " + argument + " of " + address + ".",
                        argument.equals(Attribute.DESIRED_SIZE.argument())
                                ? "Name the node group's size variables in the settings, or put its desired size in ignore_changes."
                                : "Apply that change by itself first, or remove it from the code.");
    }
}
