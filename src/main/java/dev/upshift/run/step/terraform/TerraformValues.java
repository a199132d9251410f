package dev.upshift.run.step.terraform;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The variables that Terraform must have during one step, and that must last after it. */
record TerraformValues(Plan plan, Step step) {
    /** Those of the steps before it too, since this checkout may lack what another machine has written. */
    Map<String, String> soFar() {
        Set<StepId> before = step.ancestorsAmong(plan.steps());
        Map<String, String> values = new TreeMap<>();
        plan.steps().stream()
                .filter(earlier -> before.contains(earlier.id()) || earlier.equals(step))
                .forEach(earlier -> values.putAll(earlier.terraformVariables()));
        return values;
    }

    /** A value that a later step has set is left as it is. */
    Map<String, String> missingFrom(Map<String, String> kept) {
        List<Step> later =
                plan.steps().subList(plan.steps().indexOf(step), plan.steps().size());
        Map<String, String> missing = soFar();
        missing.entrySet().removeIf(value -> value.getValue().equals(kept.get(value.getKey())));
        later.forEach(next -> next.terraformVariables().forEach((name, value) -> {
            if (value.equals(kept.get(name))) {
                missing.remove(name);
            }
        }));
        return missing;
    }

    /** Adds the node groups' current sizes, so that an apply undoes neither an outage nor an autoscaler's work. */
    Map<String, String> withSizes(
            TerraformSettings.Variables variables, List<Nodegroup> groups, UpdateSubject subject) {
        Map<String, String> values = sizes(variables, groups, subject);
        values.putAll(soFar());
        return values;
    }

    /** Where node groups share a variable, the size of the step's own group counts. */
    static Map<String, String> sizes(
            TerraformSettings.Variables variables, List<Nodegroup> groups, UpdateSubject subject) {
        Map<String, String> values = new TreeMap<>();
        groups.stream()
                .sorted(Comparator.comparing(group -> subject.equals(UpdateSubject.nodegroup(group.name()))))
                .forEach(group -> values.putAll(variables.group(group.name()).sized(group.scaling())));
        return values;
    }
}
