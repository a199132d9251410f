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
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes Upshift's own temporary values out of a snapshot. Checks and planners then see the cluster as its users have set
 * it, which is how it will be once those changes are undone.
 */
public final class OwnValues {
    /** Newest first, so that a value that was changed twice ends at its original value. */
    private final List<Action> restores = new ArrayList<>();

    private OwnValues(List<RecordedChange> brackets) {
        brackets.stream()
                .filter(change -> !change.changesNothing())
                .forEach(change -> restores.add(0, change.restore()));
    }

    public static Snapshot undoneIn(Snapshot snapshot) {
        List<RecordedChange> brackets = LeaseNotes.in(snapshot).brackets();
        if (brackets.isEmpty()) {
            return snapshot;
        }
        OwnValues own = new OwnValues(brackets);
        return new Snapshot(
                snapshot.takenAt(),
                snapshot.target(),
                undoneIn(snapshot.eks(), brackets),
                snapshot.offerings(),
                snapshot.capacity(),
                own.undo(snapshot.kubernetes()),
                own.undo(snapshot.inventory()),
                snapshot.unread(),
                own.undo(snapshot.surroundingsOrUnknown()));
    }

    public static Snapshot.Eks undoneIn(Snapshot.Eks eks, List<RecordedChange> brackets) {
        List<Nodegroup> groups = eks.nodegroups().stream()
                .map(group -> {
                    Nodegroup undone = group;
                    for (int index = brackets.size() - 1; index >= 0; index--) {
                        undone = undo(undone, brackets.get(index));
                    }
                    return undone;
                })
                .toList();
        return new Snapshot.Eks(
                eks.cluster(),
                groups,
                eks.addons(),
                eks.fargateProfiles(),
                eks.updates(),
                eks.insights(),
                eks.launchTemplates());
    }

    private static Nodegroup undo(Nodegroup group, RecordedChange change) {
        Action restore = change.restore();
        Nodegroup.Scaling sizes = group.scaling();
        UpdateConfig config = group.updateConfig();
        Nodegroup.Template template = group.launchTemplate();
        if (restore instanceof Action.ScaleNodegroup scale && scale.nodegroup().equals(group.name())) {
            sizes = sizes.atLeast(scale.to());
        } else if (restore instanceof MigrationAction.SetFrozen frozen
                && frozen.nodegroup().equals(group.name())
                && group.isFrozen()) {
            sizes = new Nodegroup.Scaling(
                    Math.min(sizes.desired(), frozen.minSize()),
                    Math.max(sizes.desired(), frozen.maxSize()),
                    sizes.desired());
        } else if (restore instanceof Action.SetInstanceType type
                && type.nodegroup().equals(group.name())) {
            template = type.source();
        } else if (restore instanceof Action.SetUpdateConfig own
                && own.nodegroup().equals(group.name())
                && !(change.made() instanceof Action.SetUpdateConfig made
                        && !made.to().equals(config))) {
            config = own.to();
        }
        return new Nodegroup(
                group.name(),
                group.status(),
                group.version(),
                group.releaseVersion(),
                group.amiType(),
                group.instanceTypes(),
                group.market(),
                group.subnetIds(),
                sizes,
                config,
                template,
                group.labels(),
                group.taints(),
                group.healthIssues());
    }

    private Snapshot.Kubernetes undo(Snapshot.Kubernetes objects) {
        Set<ObjectRef> canaries = all(MigrationAction.SetCanary.class)
                .map(canary -> canary.canary().ref())
                .collect(Collectors.toSet());
        return new Snapshot.Kubernetes(
                objects.serverVersion(),
                objects.nodes().stream().map(OwnValues::uncordoned).toList(),
                objects.pods().stream()
                        .filter(pod -> !canaries.contains(pod.controllerOrSelf()))
                        .toList(),
                objects.workloads().stream()
                        .filter(workload -> !canaries.contains(workload.ref()))
                        .map(this::undo)
                        .toList(),
                objects.budgets(),
                objects.claims(),
                objects.loadBalancers(),
                objects.defaultAddons());
    }

    private static Node uncordoned(Node node) {
        Map<String, String> labels = new TreeMap<>(node.labels());
        return labels.remove(Node.CORDON_MARK) == null ? node : node.with(false, labels);
    }

    /** A workload that Upshift has stopped counts as healthy, so that the next plan verifies that it came back. */
    private Workload undo(Workload workload) {
        Workload.Replicas replicas = all(Action.ScaleWorkload.class)
                .filter(scale -> scale.workload().equals(workload.ref())
                        && workload.replicas().desired() == 0)
                .reduce((newer, older) -> older)
                .map(scale -> new Workload.Replicas(scale.replicas(), scale.replicas(), scale.replicas()))
                .orElse(workload.replicas());
        Workload.Rollout now = workload.rollout();
        Workload.Rollout rollout = all(MigrationAction.SetPace.class)
                .filter(pace -> pace.workload().equals(workload.ref())
                        && workload.pace().equals(Workload.Pace.SURGE_FIRST))
                .reduce((newer, older) -> older)
                .map(pace -> new Workload.Rollout(
                        now.style(), pace.to().maxUnavailable(), pace.to().maxSurge(), now.paused(), now.state()))
                .orElse(now);
        return new Workload(
                workload.kind(),
                workload.namespace(),
                workload.name(),
                workload.owner(),
                workload.selector(),
                workload.podLabels(),
                workload.template(),
                rollout,
                replicas,
                workload.restartMark(),
                workload.leftFargate());
    }

    /** An inventory lists only the webhooks that fail closed. */
    private Inventory undo(Inventory inventory) {
        Inventory.Builder undone = new Inventory.Builder();
        undone.addAll(inventory);
        all(Action.SetFailurePolicy.class)
                .map(Action.SetFailurePolicy::webhook)
                .filter(relaxed -> inventory.webhooks().stream()
                        .noneMatch(listed -> listed.configuration().equals(relaxed.configuration())
                                && listed.name().equals(relaxed.name())))
                .forEach(undone::add);
        return undone.build();
    }

    private SnapshotDetails undo(SnapshotDetails around) {
        ControllerState state = around.controllersOrNone();
        List<String> testPools = all(ControllerChange.SetTestPool.class)
                .map(ControllerChange.SetTestPool::nodePool)
                .toList();
        ControllerState controllers = new ControllerState(
                state.installations(),
                state.releases(),
                state.crds(),
                state.nodePools().stream()
                        .filter(pool -> !testPools.contains(pool.name()))
                        .map(this::undo)
                        .toList(),
                state.nodeClasses().stream().map(this::undo).toList(),
                state.metricUses(),
                state.roles(),
                state.openReservations());
        return new SnapshotDetails(
                around.cronJobs(),
                around.services(),
                around.fargateLogging(),
                around.mappedRoles(),
                around.groups(),
                around.templates(),
                around.machines(),
                around.scalingGroups().stream().map(this::undo).toList(),
                around.addonSchemas(),
                around.unread(),
                controllers,
                around.scalingGroupSettings(),
                around.note());
    }

    private NodePool undo(NodePool present) {
        NodePool pool = present;
        for (Action restore : restores) {
            if (restore instanceof ControllerChange.SetDriftHold hold
                    && hold.nodePool().equals(pool.name())) {
                pool = pool.with(hold.applyTo(pool.budgets()), pool.cpuLimit());
            } else if (restore instanceof ControllerChange.SetPoolEmpty own
                    && own.nodePool().equals(pool.name())
                    && pool.launchesNothing()) {
                pool = pool.with(pool.budgets(), own.cpuLimit())
                        .withSize(
                                own.replicas(),
                                pool.limits().stream()
                                        .filter(limit -> !limit.resource().equals(NodePool.Limit.CPU))
                                        .toList());
            }
        }
        return pool;
    }

    private NodeClass undo(NodeClass nodeClass) {
        return all(ControllerChange.SetAmis.class)
                .filter(amis -> amis.nodeClass().equals(nodeClass.name()))
                .reduce((newer, older) -> older)
                .map(amis -> nodeClass.with(amis.to()))
                .orElse(nodeClass);
    }

    private SelfManagedGroup undo(SelfManagedGroup group) {
        Nodegroup.Scaling now = group.scaling();
        return all(MigrationAction.SetScalingGroup.class)
                .filter(own -> own.name().equals(group.name()) && now.max() == own.maxSize() + 1)
                .findFirst()
                .map(own -> new SelfManagedGroup(
                        group.name(),
                        new Nodegroup.Scaling(now.min(), own.maxSize(), Math.min(now.desired(), own.maxSize())),
                        group.templateVersion(),
                        group.instances(),
                        group.typesWithOwnTemplate()))
                .orElse(group);
    }

    private <A extends Action> Stream<A> all(Class<A> kind) {
        return restores.stream().filter(kind::isInstance).map(kind::cast);
    }
}
