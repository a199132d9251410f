package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.Compute;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Timing;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;

/** Simulates control plane upgrades and rollbacks, including the EKS quirks that follow them. */
final class ControlPlaneModel {
    static final int MOST_MINORS_BEHIND = 3;

    private static final int ADDRESSES_NEEDED = 5;
    private static final Duration ROLLBACK_WINDOW = Duration.ofDays(7);

    private final Account account;
    private final Machines machines;
    private boolean flipped;

    ControlPlaneModel(Account account, Machines machines) {
        this.account = account;
        this.machines = machines;
    }

    Cluster describe() {
        Cluster cluster = account.cluster;
        EksState.VersionChange last = account.lastVersionChange;
        flipped = !flipped;
        boolean flips = last != null
                && account.quirks.has(Quirk.VERSION_FLIPS)
                && !account.hasPassed(Timing.VERSION_FLIP, last.endedAt());
        Status status = running()
                .map(update -> account.statusDuring(update, cluster.status()))
                .orElse(cluster.status());
        return with(last != null && flips && flipped ? last.from() : cluster.version(), status);
    }

    String start(KubeVersion to, boolean force) {
        account.requireIdle(UpdateSubject.CLUSTER);
        EksState.VersionChange last = account.lastVersionChange;
        if (last != null
                && account.quirks.has(Quirk.HIDDEN_CONFLICT)
                && !account.hasPassed(Timing.HIDDEN_WORK, last.endedAt())) {
            throw AwsRefusals.busy("Cannot VersionUpdate because cluster %s currently has an update in progress"
                    .formatted(account.cluster.name()));
        }
        KubeVersion from = account.cluster.version();
        boolean offered = account.offerings.clusterVersions().stream()
                .anyMatch(known -> known.version().equals(to));
        boolean rollback = to.equals(from.previous()) && mayRollBack() && isSupported(to);
        if (!offered || !(rollback || to.equals(from.next()))) {
            throw AwsRefusals.invalid("Unsupported Kubernetes minor version update from " + from + " to " + to);
        }
        if (!rollback) {
            requireGroupsFit(to);
            requireFargateFits();
        }
        if (!force && isBlockedByInsights(to, rollback)) {
            throw new PortException(
                    PortException.Kind.BLOCKED_BY_INSIGHTS,
                    "The cluster has readiness insights that block the update.",
                    "Fix the issues that the upgrade insights report.");
        }
        Update.Type type = rollback ? Update.Type.VERSION_ROLLBACK : Update.Type.VERSION_UPDATE;
        return account.startUpdate(UpdateSubject.CLUSTER, type, Update.Params.ofControlPlane(to))
                .id();
    }

    String enableExtendedSupport() {
        account.requireIdle(UpdateSubject.CLUSTER);
        String id = account.startUpdate(UpdateSubject.CLUSTER, Update.Type.OTHER, Update.Params.NONE)
                .id();
        account.cluster = with(account.cluster.version(), account.cluster.status(), true);
        account.updates.succeed(id);
        return id;
    }

    void advance() {
        running()
                .filter(update -> account.hasPassed(Timing.CONTROL_PLANE_UPDATE, update.createdAt()))
                .ifPresent(this::swap);
        EksState.VersionChange last = account.lastVersionChange;
        if (last != null
                && !last.fargateFollowed()
                && (!account.quirks.has(Quirk.FARGATE_LAGS) || account.hasPassed(Timing.FARGATE_LAG, last.endedAt()))) {
            account.fleet.runFargate(account.activeProfiles(), account.cluster.version());
            account.lastVersionChange = new EksState.VersionChange(last.from(), last.endedAt(), true);
        }
    }

    boolean isBusy() {
        return running().isPresent()
                || (account.lastVersionChange != null && !account.lastVersionChange.fargateFollowed());
    }

    private void swap(Update update) {
        List<String> subnets = account.cluster.subnetIds();
        List<Subnet> known = machines.subnets(subnets);
        if (!haveRoom(known)) {
            account.updates.fail(
                    update.id(),
                    new Issue(
                            "InsufficientFreeAddresses",
                            "The cluster's subnets have too few free addresses.",
                            subnets));
            return;
        }
        KubeVersion to = requireNonNull(update.params().version());
        if (update.type() == Update.Type.VERSION_ROLLBACK && !NodeReplacer.haveAutoModeNodesGoneBack(account, to)) {
            return;
        }
        account.fleet.runControlPlane(to);
        if (account.fleet.serves(to)) {
            account.lastVersionChange = new EksState.VersionChange(account.cluster.version(), account.now, false);
            account.cluster = with(to, account.cluster.status());
            account.updates.succeed(update.id());
            NodeReplacer.followControlPlane(account);
        }
    }

    private boolean haveRoom(List<Subnet> subnets) {
        List<Subnet> roomy = subnets.stream()
                .filter(subnet -> subnet.freeAddresses() >= ADDRESSES_NEEDED)
                .toList();
        return roomy.size() == subnets.size()
                || (!account.quirks.has(Quirk.EVERY_SUBNET_NEEDS_ADDRESSES)
                        && zonesOf(roomy) >= Math.min(2, zonesOf(subnets)));
    }

    private static long zonesOf(List<Subnet> subnets) {
        return subnets.stream().map(Subnet::zone).distinct().count();
    }

    private void requireFargateFits() {
        KubeVersion version = account.cluster.version();
        if (account.quirks.has(Quirk.FARGATE_MUST_BE_LEVEL)
                && account.fleet.nodes().stream()
                        .anyMatch(node -> node.compute() == Compute.FARGATE
                                && node.kubelet().isBefore(version))) {
            throw AwsRefusals.invalid("Kubelet version of Fargate pods must be updated to match cluster version "
                    + version + " before updating cluster version; Please recycle all offending pod replicas");
        }
    }

    private void requireGroupsFit(KubeVersion to) {
        int allowed = account.quirks.has(Quirk.GROUPS_MUST_BE_LEVEL) ? 1 : MOST_MINORS_BEHIND;
        List<String> behind = account.nodegroups.values().stream()
                .filter(group -> !group.amiType().isCustom() && group.version().minorsBehind(to) > allowed)
                .map(Nodegroup::name)
                .toList();
        if (!behind.isEmpty()) {
            throw AwsRefusals.invalid(
                    "Nodegroups %s must be updated to match cluster version %s before updating cluster version"
                            .formatted(String.join(", ", behind), account.cluster.version()));
        }
    }

    private boolean isBlockedByInsights(KubeVersion to, boolean rollback) {
        if (rollback) {
            return account.fleet.nodes().stream()
                    .anyMatch(node -> node.kubelet().isAfter(to) && node.compute() != Compute.AUTO_MODE);
        }
        return account.quirks.has(Quirk.INSIGHTS_ENFORCED)
                && account.insights.stream()
                        .anyMatch(insight -> to.equals(insight.version()) && insight.state() == Insight.State.ERROR);
    }

    private boolean isSupported(KubeVersion version) {
        LocalDate today = LocalDate.ofInstant(account.now, ZoneOffset.UTC);
        return account.offerings.clusterVersions().stream()
                .filter(known -> known.version().equals(version))
                .map(known ->
                        account.cluster.extendedSupport() ? known.extendedSupportEnds() : known.standardSupportEnds())
                .allMatch(end -> end == null || today.isBefore(end));
    }

    private boolean mayRollBack() {
        return account.updates.of(UpdateSubject.CLUSTER).stream()
                .filter(update -> update.state() == Update.State.SUCCESSFUL
                        && update.params().version() != null)
                .reduce((earlier, later) -> later)
                .filter(last -> last.type() == Update.Type.VERSION_UPDATE
                        && account.now.isBefore(last.createdAt().plus(ROLLBACK_WINDOW)))
                .isPresent();
    }

    private Optional<Update> running() {
        return account.updates.running(UpdateSubject.CLUSTER);
    }

    private Cluster with(KubeVersion version, Status status) {
        return with(version, status, account.cluster.extendedSupport());
    }

    private Cluster with(KubeVersion version, Status status, boolean extendedSupport) {
        Cluster cluster = account.cluster;
        return new Cluster(
                cluster.name(),
                cluster.arn(),
                cluster.createdAt(),
                version,
                cluster.platformVersion(),
                status,
                cluster.subnetIds(),
                cluster.healthIssues(),
                extendedSupport,
                cluster.autoMode(),
                cluster.hybridNodes(),
                cluster.tags(),
                cluster.ipv6());
    }
}
