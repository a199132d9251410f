package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.policy.addon.AddonUpdatePath;
import java.util.List;
import java.util.stream.Stream;

/** Reports the add-ons that a plan would adopt, and the findings that it would have for its add-on updates. */
@AutoService(Explained.class)
public final class AddonUpdateRisks extends Rule {
    public AddonUpdateRisks() {
        super(
                Subject.ADDONS.rule(
                        RuleId.ADDON_VALUES_REJECTED,
                        "EKS refuses an add-on update whose configuration values do not match the new version's schema.",
                        "Correct the key that the finding names, or pin a version that accepts it."),
                Subject.ADDONS.rule(
                        RuleId.ADDON_VALUES_UNCHECKED,
                        "The schema of a version that the plan installs could not be read, so EKS may refuse the add-on's configuration values.",
                        "Read the cluster again, with the same settings and eks:DescribeAddonConfiguration."),
                Subject.ADDONS.rule(
                        RuleId.ADDON_MAJOR_VERSION,
                        "Another major version of an add-on can have other defaults, breaking changes and new costs.",
                        "Read its release notes, or pin a version."),
                Subject.ADDONS.rule(
                        RuleId.COREDNS_REPLICAS_RESET,
                        "An update of the CoreDNS add-on discards a replica count that was set manually.",
                        "Set replicaCount or autoScaling in its configuration values."),
                Subject.ADDONS.rule(
                        RuleId.ADDON_STAYS,
                        "Unless addons.builds is set, an add-on other than the VPC CNI, CoreDNS and kube-proxy keeps its version for as long as that version is compatible with the cluster.",
                        "Nothing. To update it, pin a version or set addons.builds."),
                Subject.ADDONS.rule(
                        RuleId.ADDON_SELF_MANAGED,
                        "EKS does not update a VPC CNI, CoreDNS or kube-proxy that it does not manage.",
                        "Let a plan adopt it, or update it yourself."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest request, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        List<AddonInstall> installs = snapshot.kubernetes().defaultAddons();
        Stream<Finding> adoptions = snapshot.selfManagedAddons().map(AddonUpdateRisks::selfManaged);
        Settings settings = request.settings();
        Stream<Finding> updates = AddonUpdatePath.allOf(snapshot.eks(), installs, snapshot.offerings()).stream()
                .flatMap(path -> path.upgrade(settings.addons(), request.to()).stream()
                        .flatMap(update -> new AddonFindings(snapshot, settings, path.addon()).of(update).stream()));
        return Stream.concat(adoptions, updates);
    }

    public static Stream<Finding> ofRollback(Snapshot snapshot, Settings settings) {
        return AddonUpdatePath.allOf(snapshot.eks(), List.of(), snapshot.offerings()).stream()
                .flatMap(path -> path.rollback().stream()
                        .flatMap(update -> new AddonFindings(snapshot, settings, path.addon()).of(update).stream()));
    }

    private static Finding selfManaged(AddonInstall install) {
        DefaultAddon addon = install.addon();
        String version = install.image().version().map(Version::toString).orElse("version unknown");
        String fix = install.owner() == Owner.UPSHIFT
                ? "A plan adopts it as an EKS add-on, with its settings."
                : "A plan has manual steps in which you update it through "
                        + install.owner().title() + ".";
        return Finding.warning(RuleId.ADDON_SELF_MANAGED)
                .about(addon.workload())
                .saying(
                        "%s is self-managed (%s), so EKS will not update it.".formatted(addon.addonName(), version),
                        fix);
    }
}
