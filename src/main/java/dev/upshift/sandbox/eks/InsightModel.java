package dev.upshift.sandbox.eks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Simulates EKS upgrade insights. They change only when they are refreshed, and cover only the next minor version. */
record InsightModel(Account account) {

    InsightsRefresh startRefresh() {
        if (account.refresh == null || !isBusy()) {
            account.refresh = new InsightsRefresh(InsightsRefresh.State.IN_PROGRESS, account.now, "");
        }
        return account.refresh;
    }

    boolean isBusy() {
        return account.refresh != null && account.refresh.state() == InsightsRefresh.State.IN_PROGRESS;
    }

    void advance() {
        Instant startedAt = account.refresh == null ? null : account.refresh.startedAt();
        if (isBusy() && startedAt != null && account.hasPassed(Timing.INSIGHTS_REFRESH, startedAt)) {
            account.refresh = new InsightsRefresh(InsightsRefresh.State.COMPLETED, startedAt, "");
            lookAgain();
        }
    }

    void lookAgain() {
        KubeVersion next = account.cluster.version().next();
        List<String> nodes = account.fleet.nodes().stream()
                .filter(node -> isTooOld(node.kubelet()))
                .map(Node::name)
                .toList();
        List<String> proxies = account.fleet.addon(DefaultAddon.KUBE_PROXY.addonName()).stream()
                .filter(proxy -> proxy.image()
                        .version()
                        .map(Version::asKubeVersion)
                        .filter(this::isTooOld)
                        .isPresent())
                .map(AddonWorkload::name)
                .toList();
        List<String> misfits = account.addons.values().stream()
                .filter(addon -> account.offerings.versionsOf(addon.name()).stream()
                        .noneMatch(offered -> offered.version().equals(addon.version()) && offered.fits(next)))
                .map(Addon::name)
                .toList();
        List<String> amazonLinux2 = account.nodegroups.values().stream()
                .filter(group -> !Hardware.hasAmi(group.amiType(), next))
                .map(Nodegroup::name)
                .toList();
        List<Insight> insights = new ArrayList<>(List.of(
                insight("Kubelet version skew", nodes, List.of()),
                insight("kube-proxy version skew", proxies, List.of()),
                insight("EKS add-on version compatibility", misfits, misfits),
                insight("Amazon Linux 2 compatibility", amazonLinux2, List.of())));
        Set<String> workedOut = insights.stream().map(Insight::name).collect(toSet());
        account.givenInsights.stream()
                .filter(given -> !workedOut.contains(given.name())
                        && (given.version() == null
                                || given.category() == Insight.Category.ROLLBACK_READINESS
                                || given.version().isAtLeast(next)))
                .forEach(insights::add);
        account.insights = List.copyOf(insights);
    }

    private boolean isTooOld(KubeVersion version) {
        return version.minorsBehind(account.cluster.version().next()) > ControlPlaneModel.MOST_MINORS_BEHIND;
    }

    private Insight insight(String name, List<String> failing, List<String> addons) {
        KubeVersion next = account.cluster.version().next();
        boolean passes = failing.isEmpty();
        String id = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString();
        Insight.Category category = Insight.Category.UPGRADE_READINESS;
        Insight.State state = passes ? Insight.State.PASSING : Insight.State.ERROR;
        String reason = passes ? "Nothing stands in the way." : "Some resources would not work with " + next + ".";
        String advice = passes ? "" : "Update them before the control plane.";
        return new Insight(id, name, category, next, state, reason, advice, account.now, failing, addons, List.of());
    }
}
