package dev.upshift.plan.planner.draft;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Step;
import dev.upshift.plan.VersionGoalVisitor;
import dev.upshift.policy.OutsideOwners;
import dev.upshift.policy.OwnerFields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the values that must be set in the cluster's infrastructure code, so that it does not undo the plan. */
record OwnerNotes(ClusterIndex index, List<Step> steps) {
    private static final Pattern NAMES_IT = Pattern.compile("(?i)terraform|terragrunt|tofu");

    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>(forTerraform().stream().toList());
        ObjectRef cluster = index.snapshot().cluster().ref();
        for (OutsideOwners.Holding holding : OutsideOwners.of(index.snapshot(), index.settings())) {
            // A snapshot has no stack tags for add-ons, which are usually declared together with their cluster.
            Predicate<ObjectRef> owned =
                    resource -> holding.resources().contains(resource.is(ObjectKind.ADDON) ? cluster : resource);
            List<String> values = valuesToSet(holding.owner(), owned);
            if (!values.isEmpty()) {
                findings.add(holding.warning(values));
            }
        }
        return findings;
    }

    private Optional<Finding> forTerraform() {
        TerraformSettings root = index.settings().run().terraform();
        Cluster cluster = index.snapshot().cluster();
        if (root != null && steps.stream().anyMatch(Step::goesThroughTerraform)) {
            return Optional.of(Finding.info(RuleId.TF_VALUES_KEPT)
                    .about(cluster.ref())
                    .saying(
                            "Each new version is written to " + root.valuesFile()
                                    + ". An apply from a checkout without it would undo the change.",
                            "Commit " + root.valuesFile() + "."));
        }
        List<String> values = valuesToSet(Owner.TERRAFORM, resource -> true);
        return signOfTerraform()
                .filter(sign -> root == null
                        && !values.isEmpty()
                        && index.settings().ownerOf(cluster.ref()).isEmpty())
                .map(sign -> Finding.warning(RuleId.TF_UNCONFIGURED)
                        .about(cluster.ref())
                        .saying(
                                ("Terraform seems to manage %s (%s), but the settings have no terraform"
                                                + " section, so the next terraform apply would undo this plan.")
                                        .formatted(cluster.name(), sign),
                                "Once the plan is applied, set in Terraform's code: " + String.join("; ", values) + ". "
                                        + EksModuleInputs.VERSION_INPUT));
    }

    private Optional<String> signOfTerraform() {
        Stream<String> tags = new TreeMap<>(index.snapshot().cluster().tags())
                .entrySet().stream()
                        .filter(tag -> NAMES_IT.matcher(tag.getKey() + " " + tag.getValue())
                                        .find()
                                && !tag.getValue().equalsIgnoreCase("false"))
                        .map(tag -> "it has the tag " + tag.getKey());
        Stream<String> names = index.groups().stream()
                .map(Nodegroup::name)
                .filter(EksModuleInputs.GENERATED_SUFFIX.asPredicate())
                .map(name -> "node group " + name + " has a name that Terraform generated");
        return Stream.concat(tags, names).findFirst();
    }

    /** The last value that the plan gives each of the owner's resources. A manual step is an edit of the code itself. */
    private List<String> valuesToSet(Owner owner, Predicate<ObjectRef> owned) {
        Map<ObjectRef, String> last = new LinkedHashMap<>();
        ObjectRef cluster = index.snapshot().cluster().ref();
        for (Step step : steps) {
            if (!(step.action() instanceof Action.Handoff)) {
                step.result()
                        .flatMap(goal -> goal.accept(new ValueInCode(step.action(), cluster, new OwnerFields(owner))))
                        .ifPresent(value -> last.put(value.resource(), value.text()));
            }
        }
        last.keySet().removeIf(owned.negate());
        return List.copyOf(last.values());
    }

    private record Value(ObjectRef resource, String text) {}

    /** Finds the resource whose definition an action's result outdates, and the value to set there. */
    private record ValueInCode(Action action, ObjectRef cluster, OwnerFields fields)
            implements VersionGoalVisitor<Optional<Value>> {
        @Override
        public Optional<Value> controlPlaneAt(Goal.ControlPlaneAt goal) {
            return Optional.of(new Value(cluster, "for the cluster, " + fields.clusterVersion(goal.version())));
        }

        @Override
        public Optional<Value> kubeletsAt(Goal.KubeletsAt goal) {
            return action instanceof Action.RollNodegroup update
                    ? Optional.of(
                            new Value(goal.nodes().ref(), "for node group " + update.name() + ", " + valuesOf(update)))
                    : Optional.empty();
        }

        @Override
        public Optional<Value> addonAt(Goal.AddonAt goal) {
            String value = "for add-on " + goal.name() + ", " + fields.addonVersion(goal.version());
            return action instanceof Action.UpdateAddon
                    ? Optional.of(new Value(ObjectKind.ADDON.named(goal.name()), value))
                    : Optional.empty();
        }

        @Override
        public Optional<Value> condition(Goal.Condition goal) {
            return goal instanceof Goal.Deleted deleted && deleted.resource().is(ObjectKind.NODEGROUP)
                    ? Optional.of(new Value(
                            deleted.resource(),
                            "no node group " + deleted.resource().name() + ", which is deleted"))
                    : Optional.empty();
        }

        private String valuesOf(Action.RollNodegroup update) {
            if (!(update.image() instanceof NodeImage.EksRelease eks)) {
                return "its new launch template version";
            }
            String release = eks.release() == null
                    ? "any pinned AMI release to one of " + update.to()
                    : "any " + fields.releaseVersion(eks.release());
            return fields.nodegroupVersion(update.to())
                    .map(version -> version + " and " + release)
                    .orElse(release);
        }
    }
}
