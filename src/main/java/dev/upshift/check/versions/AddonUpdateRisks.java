package dev.upshift.check.versions;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.CheckRequest;
import dev.upshift.check.Evidence;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.policy.addon.AddonRoute;
import java.util.List;
import java.util.stream.Stream;

/** Reports the findings that a plan would have for its add-on updates. */
@AutoService(Explained.class)
public final class AddonUpdateRisks implements Rule {
    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.ADDONS.rule(
                        AddonFindings.VALUES_REJECTED,
                        "EKS refuses an add-on update whose configuration values do not match the new version's schema.",
                        "Correct the key that the finding names, or pin a version that accepts it."),
                Subject.ADDONS.rule(
                        AddonFindings.VALUES_UNCHECKED,
                        "The schema of a version that the plan installs could not be read, so EKS may refuse the add-on's configuration values.",
                        "Read the cluster again, with the same settings and eks:DescribeAddonConfiguration."),
                Subject.ADDONS.rule(
                        AddonFindings.MAJOR_VERSION,
                        "Another major version of an add-on can have other defaults, breaking changes and new costs.",
                        "Read its release notes, or pin a version."),
                Subject.ADDONS.rule(
                        AddonFindings.REPLICAS_RESET,
                        "An update of the CoreDNS add-on discards a replica count that was set manually.",
                        "Set replicaCount or autoScaling in its configuration values."),
                Subject.ADDONS.rule(
                        "addon-stays",
                        "Unless addons.builds is set, an add-on other than the VPC CNI, CoreDNS and kube-proxy keeps its version for as long as that version is compatible with the cluster.",
                        "Nothing. To update it, pin a version or set addons.builds."));
    }

    @Override
    public Stream<Finding> beforePlanning(CheckRequest outlook, Evidence evidence) {
        Snapshot snapshot = evidence.snapshot();
        return AddonRoute.allOf(snapshot.eks(), snapshot.kubernetes().defaultAddons(), snapshot.offerings()).stream()
                .flatMap(route -> route.upgrade(outlook.settings().addons(), outlook.to()).stream()
                        .flatMap(update ->
                                new AddonFindings(snapshot, outlook.settings(), route.addon()).of(update).stream()));
    }

    public static Stream<Finding> ofRollback(Snapshot snapshot, Settings settings) {
        return AddonRoute.allOf(snapshot.eks(), List.of(), snapshot.offerings()).stream()
                .flatMap(route -> route.rollback().stream()
                        .flatMap(update -> new AddonFindings(snapshot, settings, route.addon()).of(update).stream()));
    }
}
