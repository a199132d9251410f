package dev.upshift.run.step.terraform;

import dev.upshift.catalog.Catalog;
import dev.upshift.check.terraform.Allowances;
import dev.upshift.check.terraform.Guard;
import dev.upshift.check.terraform.StepScope;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Plan;
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.policy.addon.DnsReplicas;
import dev.upshift.port.ReadPorts;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides what becomes of the Terraform plan for one step. The dry plans and the step itself both ask here.
 *
 * @param handEdits the add-on's settings that exist only in the cluster
 */
record TerraformPlanReview(Plan plan, StepScope scope, TerraformPlan planned, List<AddonSetting> handEdits) {
    /** Reads the settings of an add-on that an update with OVERWRITE would discard. Only the default add-ons show them. */
    static List<AddonSetting> handEditsOf(UpdateSubject subject, ReadPorts ports, Catalog catalog) {
        return Arrays.stream(DefaultAddon.values())
                .filter(addon -> subject.equals(UpdateSubject.addon(addon.addonName())))
                .flatMap(addon -> ports.kube().addonInstall(addon).stream())
                .flatMap(install -> {
                    String values = ports.eks()
                            .addon(install.addon().addonName())
                            .map(Addon::configurationValues)
                            .orElse(null);
                    // EKS resets the replica count with PRESERVE too, and planning has warned of that.
                    return catalog.customSettings(install).stream()
                            .filter(setting ->
                                    !DnsReplicas.isCount(setting) && !AddonValues.hasValueAt(values, setting.path()));
                })
                .toList();
    }

    /**
     * Whether Upshift must update the add-on through the EKS API, and only write its variable. A target includes its
     * dependencies, and the add-ons of terraform-aws-modules/eks depend on all its node groups. A rollback also takes this
     * way around OVERWRITE, so that it need not wait for an edit.
     */
    boolean leavesAddonToEks() {
        return scope.wanted().containsKey(Attribute.ADDON_VERSION)
                && (scope.replacesOtherNodes(planned)
                        || (plan.direction() == Direction.DOWN && overwrite().isPresent()));
    }

    /** Of a Terraform plan that will not be applied, it matters only that the variable sets the version. */
    List<Finding> findings() {
        if (leavesAddonToEks()) {
            return scope.misses(planned).toList();
        }
        return Stream.concat(guard().stream(), overwrite().stream()).toList();
    }

    /**
     * A dry plan starts from today's versions, so the guard's rules on versions and skew would misjudge it. The validator
     * has checked those for the whole plan.
     */
    List<Finding> findingsInAdvance() {
        if (leavesAddonToEks()) {
            return findings();
        }
        Set<ObjectRef> ended = planned.changes()
                .filter(resource -> resource.effect().endsObject())
                .map(Resource::ref)
                .collect(Collectors.toCollection(HashSet::new));
        return Stream.of(
                        scope.check(planned),
                        guard().stream().filter(finding -> finding.blocks() && ended.contains(finding.object())),
                        overwrite().stream())
                .flatMap(findings -> findings)
                .toList();
    }

    private List<Finding> guard() {
        return Guard.ofStep(
                planned,
                new Allowances(
                        plan.origin().clusterName(),
                        plan.direction() == Direction.DOWN,
                        List.of(),
                        List.of(),
                        List.of()),
                scope);
    }

    private Optional<Finding> overwrite() {
        String lost = Words.some(handEdits.stream().map(AddonSetting::path).toList());
        return scope.subjectIn(planned)
                .filter(addon -> !handEdits.isEmpty())
                .filter(addon -> addon.after(Attribute.CONFLICTS)
                        .filter(mode -> mode.is("OVERWRITE"))
                        .isPresent())
                .map(
                        addon -> Finding.blocker(RuleId.TF_OVERWRITES_ADDON)
                                .about(addon.ref())
                                .from(Source.of(Source.Type.TERRAFORM, Attribute.CONFLICTS.toString()))
                                .saying(
                                        "Terraform would update %s with OVERWRITE, which discards these settings that were made in the cluster: %s."
                                                .formatted(addon.address(), lost),
                                        "Set resolve_conflicts_on_update = \"PRESERVE\" for this add-on; terraform-aws-modules/eks defaults to OVERWRITE. Or move the settings into its configuration_values, and apply that first."));
    }
}
