package dev.upshift.check.rollback;

import dev.upshift.check.ControlPlaneMove;
import dev.upshift.check.eks.EksInsight;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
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
 * @param offered what EKS offers of each add-on
 * @param plannedAt an insight that was refreshed after this has seen what the plan has done
 */
public record RollbackInsights(
        ControlPlaneMove move, Snapshot snapshot, List<AddonVersion> offered, Instant plannedAt) {
    public Stream<Finding> findings() {
        return snapshot.eks().insights().stream()
                .filter(insight -> insight.category() == Insight.Category.ROLLBACK_READINESS)
                .filter(insight -> insight.state() != Insight.State.PASSING)
                .filter(insight ->
                        insight.version() == null || insight.version().equals(move.to()))
                .map(this::judge);
    }

    private Finding judge(Insight insight) {
        List<String> addons = addonsOf(insight);
        boolean planned = !addons.isEmpty() && move.projected().plannedAddons().containsAll(addons);
        boolean outlastedPlan = planned
                && !move.projected().addons().keySet().containsAll(addons)
                && insight.refreshedAt() != null
                && insight.refreshedAt().isAfter(plannedAt);
        boolean checked = EksInsight.isAboutSkew(insight) || (planned && !outlastedPlan);
        boolean blocks = insight.state() != Insight.State.WARNING && !move.isForced() && !checked;
        Severity milder = checked ? Severity.INFO : Severity.WARNING;
        Finding.Builder finding = Finding.of(RuleId.EKS_INSIGHT, blocks ? Severity.BLOCKER : milder)
                .about(ObjectKind.INSIGHT.named(insight.name()))
                .at(move.to())
                .from(Source.of(Source.Type.INSIGHTS));
        if (outlastedPlan) {
            // The next run refreshes it, and has to get as far as the gate for that.
            finding.mayPass();
        }
        String override = blocks ? " To continue anyway, plan with --force-insights " + move.to() + "." : "";
        return finding.saying(
                "EKS's rollback insight '%s' is %s: %s".formatted(insight.name(), insight.state(), insight.reason()),
                checked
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
                    .filter(name -> move.projected().plannedAddons().contains(name) || !fits(name))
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
                .anyMatch(addon -> offered.stream()
                        .anyMatch(offer -> offer.addon().equals(name)
                                && offer.version().equals(addon.version())
                                && offer.fits(move.to())));
    }
}
