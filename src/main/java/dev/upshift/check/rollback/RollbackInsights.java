package dev.upshift.check.rollback;

import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.eks.EksInsight;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.snapshot.Snapshot;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Judges EKS's rollback insights. Unlike before an upgrade, EKS also blocks on one that it could not work out.
 *
 * @param builds what EKS offers of each add-on
 * @param plannedAt an insight that was refreshed after this has seen what the plan has done
 */
record RollbackInsights(ControlPlaneMove hop, Snapshot snapshot, List<AddonVersion> builds, Instant plannedAt) {
    Stream<Finding> findings() {
        return snapshot.eks().insights().stream()
                .filter(insight -> insight.category() == Insight.Category.ROLLBACK_READINESS)
                .filter(insight -> insight.state() != Insight.State.PASSING)
                .filter(insight ->
                        insight.version() == null || insight.version().equals(hop.to()))
                .map(this::judge);
    }

    private Finding judge(Insight insight) {
        List<String> addons = addonsOf(insight);
        boolean planned = !addons.isEmpty() && hop.provisions().plannedAddons().containsAll(addons);
        boolean outlastedPlan = planned
                && !hop.provisions().addons().keySet().containsAll(addons)
                && insight.refreshedAt() != null
                && insight.refreshedAt().isAfter(plannedAt);
        boolean seenTo = EksInsight.isAboutSkew(insight) || (planned && !outlastedPlan);
        boolean blocks = insight.state() != Insight.State.WARNING && !hop.force() && !seenTo;
        Severity milder = seenTo ? Severity.INFO : Severity.WARNING;
        Finding.Builder finding = Finding.of("eks-insight", blocks ? Severity.BLOCKER : milder)
                .about(ObjectRef.of("Insight", insight.name()))
                .at(hop.to())
                .from(Source.of(Source.Type.INSIGHTS));
        if (outlastedPlan) {
            // The next run refreshes it, and has to get as far as the gate for that.
            finding.mayPass();
        }
        String override = blocks ? " To continue anyway, plan with --force-insights " + hop.to() + "." : "";
        return finding.saying(
                "EKS's rollback insight '%s' is %s: %s".formatted(insight.name(), insight.state(), insight.reason()),
                seenTo
                        ? "Nothing: a rollback plan fixes this first, and checks it again before the control plane is rolled back."
                        : (insight.recommendation() + override).strip());
    }

    /** EKS may name them in the resources, in the details, which can list compatible ones too, or only in the reason. */
    private List<String> addonsOf(Insight insight) {
        List<String> installed =
                snapshot.eks().addons().stream().map(Addon::name).toList();
        List<String> failing = EksInsight.addonsAmongResources(insight, installed);
        if (!failing.isEmpty()) {
            return failing;
        }
        if (!insight.addons().isEmpty()) {
            return insight.addons().stream()
                    .filter(name -> hop.provisions().plannedAddons().contains(name) || !fits(name))
                    .toList();
        }
        boolean aboutAddons =
                insight.name().toLowerCase(Locale.ROOT).replace("-", "").contains("addon");
        if (!aboutAddons || !insight.resources().isEmpty()) {
            return List.of();
        }
        List<String> words = List.of(insight.reason().toLowerCase(Locale.ROOT).split("[^\\w-]+"));
        return installed.stream().filter(words::contains).toList();
    }

    private boolean fits(String name) {
        return snapshot.eks().addon(name).stream()
                .anyMatch(addon -> builds.stream()
                        .anyMatch(build -> build.addon().equals(name)
                                && build.version().equals(addon.version())
                                && build.fits(hop.to())));
    }
}
