package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Node;
import dev.upshift.sandbox.fleet.Holdout;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Simulates one iteration of an EKS node group update. The update's progress is derived from the instances alone. */
final class NodegroupUpdateModel {
    private static final int SURGE_PER_ZONE = 2;

    private final Account account;
    private final Machines machines;
    private final Nodegroup group;
    private final EksState.GroupJob job;
    private final Instance.Launch launch;
    private final int size;

    sealed interface Progress {
        record Going(@Nullable Instant shortSince) implements Progress {}

        record Done() implements Progress {}

        record Failed(Issue error) implements Progress {}
    }

    NodegroupUpdateModel(Account account, Machines machines, Nodegroup group, EksState.GroupJob job) {
        this.account = account;
        this.machines = machines;
        this.group = group;
        this.job = job;
        launch = requireNonNull(job.launch());
        size = group.scaling().desired();
    }

    Progress advance() {
        for (Instance instance : machines.of(group.name())) {

            Optional<Issue> stuck = advance(instance);
            if (stuck.isPresent()) {
                return fail(stuck.get());
            }
        }
        Optional<String> missing = launchWhatIsMissing();
        if (missing.isPresent()) {
            Instant since = requireNonNullElse(job.shortSince(), account.now);
            String why = "Couldn't proceed with upgrade process as new nodes are not joining node group " + group.name()
                    + ". " + missing.get() + ".";
            return account.hasPassed(Timing.JOIN_LIMIT, since)
                    ? fail(new Issue("NodeCreationFailure", why, List.of(group.name())))
                    : new Progress.Going(since);
        }
        List<Instance> old = old();
        if (!old.isEmpty()) {
            drainNext(old);
            return new Progress.Going(null);
        }
        shrink();
        return fresh().size() > size ? new Progress.Going(null) : new Progress.Done();
    }

    private Optional<Issue> advance(Instance instance) {
        if (instance.stage() == Instance.Stage.BOOTING) {
            machines.joinIfBooted(instance);
        } else if (instance.stage() == Instance.Stage.DRAINED
                && account.hasPassed(Timing.TERMINATION_WAIT, instance.since())) {
            machines.terminate(instance);
        } else if (instance.stage() == Instance.Stage.DRAINING) {
            return drain(instance);
        }
        return Optional.empty();
    }

    /** Auto Scaling eventually terminates a surplus instance, even if pods still run on it. */
    private Optional<Issue> drain(Instance instance) {
        boolean overdue = account.hasPassed(Timing.DRAIN_LIMIT, instance.since());
        boolean deletesPods = overdue && (job.force() || instance.launch().equals(launch));
        List<Holdout> holdouts = account.fleet.evictPods(instance.name(), deletesPods);
        if (holdouts.isEmpty() || deletesPods) {
            machines.put(instance.enter(Instance.Stage.DRAINED, account.now));
        } else if (overdue) {
            String pods = holdouts.stream()
                    .map(holdout -> holdout.pod() + " (" + holdout.reason() + ")")
                    .collect(joining(", "));
            return Optional.of(new Issue(
                    "PodEvictionFailure",
                    "Reached max retries while trying to evict pods from nodes in node group " + group.name() + ": "
                            + pods,
                    List.of(instance.name())));
        }
        return Optional.empty();
    }

    /** Empty once every new node that this point of the update needs is Ready. */
    private Optional<String> launchWhatIsMissing() {
        int launched = fresh().size();
        int old = machines.of(group.name()).size() - launched;
        int surge = group.updateConfig().strategy() == UpdateConfig.Strategy.MINIMAL || old == 0
                ? 0
                : Math.max(SURGE_PER_ZONE * machines.zonesOf(group), nodesAtOnce());
        for (int count = launched; count < Math.min(Math.max(size, surge), size + surge - old); count++) {
            Optional<String> obstacle = machines.tryLaunch(group, launch);
            if (obstacle.isPresent()) {
                return obstacle;
            }
        }
        Optional<String> bare = surge == 0 ? Optional.empty() : zoneWithoutNewNode();
        if (bare.isPresent()) {
            return bare.map(zone -> "InsufficientFreeAddressesInSubnet: no new node could be launched in " + zone);
        }
        Instant joinedLongAgo = account.now.minus(account.conditions.of(Timing.JOIN_LIMIT));
        return fresh().stream()
                .filter(instance -> instance.stage() == Instance.Stage.BOOTING
                        || instance.since().isAfter(joinedLongAgo))
                .filter(instance ->
                        account.fleet.node(instance.name()).filter(Node::ready).isEmpty())
                .map(instance -> instance.name() + " is not Ready"
                        + machines.lastLaunchFailure(group.name())
                                .map(why -> ". " + why)
                                .orElse(""))
                .findFirst();
    }

    /** EKS drains no node until every zone that has one has a new one. */
    private Optional<String> zoneWithoutNewNode() {
        Set<String> renewed = fresh().stream().map(machines::zoneOf).collect(Collectors.toSet());
        List<Subnet> subnets = machines.subnets(group.subnetIds());
        return old().stream()
                .map(machines::zoneOf)
                .filter(zone -> !zone.isEmpty() && !renewed.contains(zone))
                .filter(zone ->
                        subnets.stream().noneMatch(subnet -> subnet.zone().equals(zone) && subnet.freeAddresses() > 0))
                .findFirst();
    }

    private void drainNext(List<Instance> old) {
        long leaving = old.stream().filter(Instance::isLeaving).count();
        if (leaving == 0) {
            old.forEach(instance -> account.fleet.cordon(instance.name()));
        }
        old.stream()
                .filter(instance -> !instance.isLeaving())
                .limit(Math.max(0, nodesAtOnce() - leaving))
                .forEach(instance -> machines.put(instance.enter(Instance.Stage.DRAINING, account.now)));
    }

    /** The newest instances are terminated, which keeps the zones as balanced as they were. */
    private void shrink() {
        fresh().stream().filter(instance -> !instance.isLeaving()).skip(size).forEach(machines::drain);
    }

    /** Nodes that have joined stay, old and new, and so do the cordons. */
    private Progress fail(Issue error) {
        for (Instance instance : machines.of(group.name())) {
            if (instance.stage() == Instance.Stage.DRAINING) {
                machines.put(instance.enter(Instance.Stage.RUNNING, account.now));
            } else if (instance.stage() != Instance.Stage.RUNNING) {
                machines.terminate(instance);
            }
        }
        return new Progress.Failed(error);
    }

    private int nodesAtOnce() {
        UpdateConfig config = group.updateConfig();
        Integer percentage = config.maxUnavailablePercentage();
        return Math.max(
                1,
                percentage == null
                        ? requireNonNullElse(config.maxUnavailable(), 1)
                        : new IntOrPercent(percentage, true).roundedUp(size));
    }

    private List<Instance> old() {
        List<Instance> old = new ArrayList<>(machines.of(group.name()));
        old.removeIf(instance -> instance.launch().equals(launch));
        return old;
    }

    private List<Instance> fresh() {
        return machines.of(group.name()).stream()
                .filter(instance -> instance.launch().equals(launch))
                .toList();
    }
}
