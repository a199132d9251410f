package dev.upshift.run.lock;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.TemporaryAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Takes Upshift's own temporary values out of a snapshot. Checks and planners then see the cluster as its users have set
 * it, which is how it will be once those changes are undone.
 */
public final class OwnValues {
    private final List<Nodegroup> groups = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();
    private final List<Pod> pods = new ArrayList<>();
    private final List<Inventory.Webhook> webhooks = new ArrayList<>();
    private final List<NodePool> pools = new ArrayList<>();
    private final List<NodeClass> classes = new ArrayList<>();
    private final List<SelfManagedGroup> scalingGroups = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    private OwnValues() {}

    public static Snapshot undoneIn(Snapshot snapshot) {
        List<RecordedChange> changes = LeaseNotes.in(snapshot).brackets();
        if (changes.isEmpty()) {
            return snapshot;
        }
        SnapshotDetails details = snapshot.detailsOrUnknown();
        OwnValues own = new OwnValues();
        own.groups.addAll(snapshot.eks().nodegroups());
        own.workloads.addAll(snapshot.kubernetes().workloads());
        own.pods.addAll(snapshot.kubernetes().pods());
        own.nodes.addAll(snapshot.kubernetes().nodes());
        own.pools.addAll(details.controllersOrNone().nodePools());
        own.classes.addAll(details.controllersOrNone().nodeClasses());
        own.scalingGroups.addAll(details.scalingGroups());
        own.undo(changes);
        return new Snapshot(
                snapshot.takenAt(),
                snapshot.target(),
                own.into(snapshot.eks()),
                snapshot.offerings(),
                snapshot.capacity(),
                own.into(snapshot.kubernetes()),
                own.into(snapshot.inventory()),
                snapshot.unread(),
                own.into(details));
    }

    public static Snapshot.Eks undoneIn(Snapshot.Eks eks, List<RecordedChange> changes) {
        OwnValues own = new OwnValues();
        own.groups.addAll(eks.nodegroups());
        own.undo(changes);
        return own.into(eks);
    }

    /** Newest first, so that a value that was changed twice ends at its original value. */
    private void undo(List<RecordedChange> changes) {
        for (int index = changes.size() - 1; index >= 0; index--) {
            if (!changes.get(index).changesNothing()) {
                undoOf(changes.get(index)).run();
            }
        }
    }

    private Runnable undoOf(RecordedChange change) {
        TemporaryAction restore = change.restore();
        String name = change.setting().object();
        return switch (change.setting().kind()) {
            case NODEGROUP_SIZES, NODEGROUP_LIMITS, INSTANCE_TYPE, UPDATE_CONFIG ->
                () -> groups.replaceAll(group -> group.name().equals(name) ? undo(group, change) : group);
            case REPLICAS, ROLLOUT_STRATEGY -> () -> workloads.replaceAll(workload -> undo(workload, restore));
            case CANARY ->
                () -> removeCanary(
                        ((MigrationAction.SetCanary) restore).canary().ref());
            case FAILURE_POLICY -> () -> webhooks.add(((Action.SetFailurePolicy) restore).webhook());
            case NODEPOOL_BUDGETS, NODEPOOL_LIMIT ->
                () -> pools.replaceAll(pool -> pool.name().equals(name) ? undo(pool, restore) : pool);
            case TEST_NODEPOOL -> () -> pools.removeIf(pool -> pool.name().equals(name));
            case NODECLASS_AMIS ->
                () -> classes.replaceAll(found ->
                        found.name().equals(name) ? found.with(((ControllerChange.SetAmis) restore).to()) : found);
            case SCALING_GROUP_SIZES ->
                () -> scalingGroups.replaceAll(group -> undo(group, (MigrationAction.SetScalingGroup) restore));
            // Every node with Upshift's mark is uncordoned, whichever change cordoned it.
            case CORDONS, NODEPOOL_CORDONS -> () -> {};
            case TEMPORARY_NODEGROUP -> () -> removeTemporaryGroup(name);
            // No check or planner reads the label, and the taint keeps no pod off a node.
            case CANARY_NODES, CANARY_TAINTS -> () -> {};
            // A plan that takes over keeps the pods where they are.
            case MOVE_TRIAL -> () -> {};
            // A reservation overwrites no value.
            case RESERVATION -> () -> {};
        };
    }

    private static Nodegroup undo(Nodegroup group, RecordedChange change) {
        Action restore = change.restore();
        Nodegroup.Scaling sizes = group.scaling();
        UpdateConfig config = group.updateConfig();
        Nodegroup.Template template = group.launchTemplate();
        if (restore instanceof Action.ScaleNodegroup scale) {
            sizes = sizes.atLeast(scale.to());
        } else if (restore instanceof MigrationAction.SetFrozen frozen && group.isFrozen()) {
            sizes = new Nodegroup.Scaling(
                    Math.min(sizes.desired(), frozen.minSize()),
                    Math.max(sizes.desired(), frozen.maxSize()),
                    sizes.desired());
        } else if (restore instanceof Action.SetInstanceType type) {
            template = type.source();
        } else if (restore instanceof Action.SetUpdateConfig own
                && !(change.made() instanceof Action.SetUpdateConfig made
                        && !made.to().equals(config))) {
            config = own.to();
        }
        return group.withConfig(sizes, config).withLaunch(group.version(), group.releaseVersion(), template);
    }

    private static Workload undo(Workload workload, Action restore) {
        Workload.Replicas replicas = workload.replicas();
        Workload.Rollout rollout = workload.rollout();
        if (restore instanceof Action.ScaleWorkload own
                && own.workload().equals(workload.ref())
                && replicas.desired() == 0) {
            // A workload that Upshift has stopped counts as healthy, so that the next plan verifies that it came back.
            replicas = new Workload.Replicas(own.replicas(), own.replicas(), own.replicas());
        } else if (restore instanceof MigrationAction.SetPace own
                && own.workload().equals(workload.ref())
                && workload.pace().equals(Workload.Pace.SURGE_FIRST)) {
            rollout = rollout.withPace(own.to());
        }
        return workload.withRollout(rollout, replicas);
    }

    private static NodePool undo(NodePool pool, Action restore) {
        if (restore instanceof ControllerChange.SetDriftHold hold) {
            return pool.with(hold.applyTo(pool.budgets()), pool.cpuLimit());
        }
        ControllerChange.SetPoolEmpty own = (ControllerChange.SetPoolEmpty) restore;
        List<NodePool.Limit> others = pool.limits().stream()
                .filter(limit -> !limit.resource().equals(NodePool.Limit.CPU))
                .toList();
        return pool.launchesNothing()
                ? pool.with(pool.budgets(), own.cpuLimit()).withSize(own.replicas(), others)
                : pool;
    }

    private static SelfManagedGroup undo(SelfManagedGroup group, MigrationAction.SetScalingGroup own) {
        Nodegroup.Scaling now = group.scaling();
        if (!own.name().equals(group.name()) || now.max() != own.maxSize() + 1) {
            return group;
        }
        Nodegroup.Scaling sizes =
                new Nodegroup.Scaling(now.min(), own.maxSize(), Math.min(now.desired(), own.maxSize()));
        return new SelfManagedGroup(
                group.name(), sizes, group.templateVersion(), group.instances(), group.typesWithOwnTemplate());
    }

    /** Its pods are left out too, because only the scheduler can tell which nodes they will move back to. */
    private void removeTemporaryGroup(String name) {
        Set<String> hosts =
                nodes.stream().filter(node -> node.isIn(name)).map(Node::name).collect(Collectors.toSet());
        groups.removeIf(group -> group.name().equals(name));
        nodes.removeIf(node -> node.isIn(name));
        pods.removeIf(pod -> hosts.contains(pod.node()));
    }

    private void removeCanary(ObjectRef canary) {
        workloads.removeIf(workload -> workload.ref().equals(canary));
        pods.removeIf(pod -> pod.controllerOrSelf().equals(canary));
    }

    private static Node uncordoned(Node node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        return labels.remove(Node.CORDON_MARK) == null ? node : node.with(false, labels);
    }

    private Snapshot.Eks into(Snapshot.Eks eks) {
        return new Snapshot.Eks(
                eks.cluster(),
                List.copyOf(groups),
                eks.addons(),
                eks.fargateProfiles(),
                eks.updates(),
                eks.insights(),
                eks.launchTemplates());
    }

    private Snapshot.Kubernetes into(Snapshot.Kubernetes objects) {
        return new Snapshot.Kubernetes(
                objects.serverVersion(),
                nodes.stream().map(OwnValues::uncordoned).toList(),
                List.copyOf(pods),
                List.copyOf(workloads),
                objects.budgets(),
                objects.claims(),
                objects.loadBalancers(),
                objects.defaultAddons());
    }

    /** An inventory lists only the webhooks that fail closed. */
    private Inventory into(Inventory inventory) {
        Inventory.Builder undone = new Inventory.Builder();
        undone.addAll(inventory);
        webhooks.stream()
                .filter(relaxed -> inventory.webhooks().stream()
                        .noneMatch(listed -> listed.configuration().equals(relaxed.configuration())
                                && listed.name().equals(relaxed.name())))
                .forEach(undone::add);
        return undone.build();
    }

    private SnapshotDetails into(SnapshotDetails details) {
        ControllerState state = details.controllersOrNone();
        ControllerState controllers = new ControllerState(
                state.installations(),
                state.releases(),
                state.crds(),
                List.copyOf(pools),
                List.copyOf(classes),
                state.metricUses(),
                state.roles(),
                state.openReservations());
        return new SnapshotDetails(
                details.cronJobs(),
                details.services(),
                details.fargateLogging(),
                details.mappedRoles(),
                details.groups(),
                details.templates(),
                details.machines(),
                List.copyOf(scalingGroups),
                details.addonSchemas(),
                details.unread(),
                controllers,
                details.scalingGroupSettings(),
                details.note());
    }
}
