package dev.upshift.plan.planner.draft;

import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the user what to change in the Terraform code, so that the next apply does not undo the plan. */
final class TerraformNotes {
    private static final Pattern NAMES_IT = Pattern.compile("(?i)terraform|terragrunt|tofu");

    /** The provider ends a generated name with a time and a counter. */
    private static final Pattern GENERATED_NAME = Pattern.compile(".*20\\d{16}\\p{XDigit}{8}");

    private TerraformNotes() {}

    static Optional<Finding> of(ClusterIndex survey, List<Step> steps) {
        TerraformSettings root = survey.settings().run().terraform();
        Cluster cluster = survey.snapshot().cluster();
        if (root != null && steps.stream().anyMatch(Step::goesThroughTerraform)) {
            return Optional.of(Finding.info(Plan.VALUES_KEPT)
                    .about(cluster.ref())
                    .saying(
                            "Each new version is written to " + root.valuesFile()
                                    + ". An apply from a checkout without it would undo the change.",
                            "Commit " + root.valuesFile() + "."));
        }
        List<String> values = OwnerNotes.valuesToSet(steps, Owner.TERRAFORM, cluster.ref(), resource -> true);
        return signOf(survey)
                .filter(sign -> root == null
                        && !values.isEmpty()
                        && survey.settings().ownerOf(cluster.ref()).isEmpty())
                .map(sign -> Finding.warning(Plan.VALUES_TO_SET)
                        .about(cluster.ref())
                        .saying(
                                ("Terraform seems to manage %s (%s), but the settings have no terraform"
                                                + " section, so the next terraform apply would undo this plan.")
                                        .formatted(cluster.name(), sign),
                                "Once the plan is applied, set in Terraform's code: " + String.join("; ", values)
                                        + "."));
    }

    private static Optional<String> signOf(ClusterIndex survey) {
        Stream<String> tags = new TreeMap<>(survey.snapshot().cluster().tags())
                .entrySet().stream()
                        .filter(tag -> NAMES_IT.matcher(tag.getKey() + " " + tag.getValue())
                                        .find()
                                && !tag.getValue().equalsIgnoreCase("false"))
                        .map(tag -> "it has the tag " + tag.getKey());
        Stream<String> names = survey.groups().stream()
                .map(Nodegroup::name)
                .filter(GENERATED_NAME.asMatchPredicate())
                .map(name -> "node group " + name + " has a name that Terraform generated");
        return Stream.concat(tags, names).findFirst();
    }
}
