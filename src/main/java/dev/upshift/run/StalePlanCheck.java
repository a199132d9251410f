package dev.upshift.run;

import static java.util.stream.Collectors.toMap;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.run.step.api.LiveView;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.node.UpdateTemplates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a plan if the cluster has changed in a way that the plan's own steps do not explain. It does not matter who
 * made the change.
 */
final class StalePlanCheck {
    /**
     * The clock skew allowed between AWS, which dates updates, and the machine that made the plan. SigV4 allows no
     * more.
     */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private final Plan plan;
    private final Origin origin;
    private final Snapshot.Eks now;
    private final UpdateHistory history;
    private final List<String> changes = new ArrayList<>();

    private StalePlanCheck(Plan plan, Snapshot.Eks now, UpdateHistory history) {
        this.history = history;
        this.plan = plan;
        this.origin = plan.origin();
        this.now = now;
    }

    static void requireNone(Plan plan, LiveView live) {
        requireNone(plan, live.eks(), live);
    }

    static void requireNone(Plan plan, Snapshot.Eks now, LiveView live) {
        plan.origin().requireSame(now.cluster());
        StalePlanCheck check = new StalePlanCheck(plan, now, live.history());
        check.compareControlPlane();
        check.compareGroups();
        check.compareAddons();
        // Users leave several Fargate profiles with one plan for each. So for such a plan, a profile that has since
        // been deleted does not make the plan stale. Its deletion sends no pod to a new place.
        boolean leavesFargate = plan.operation() == Plan.Operation.LEAVE_FARGATE;
        if (!live.mayDoWithout(Source.of(Source.Type.FARGATE_PROFILES))) {
            List<String> present =
                    now.fargateProfiles().stream().map(FargateProfile::name).toList();
            check.compareNames(
                    "Fargate profile",
                    FargateProfile::refOf,
                    plan.origin().fargateProfiles().stream()
                            .filter(name -> !leavesFargate || present.contains(name))
                            .toList(),
                    present);
        }
        if (!check.changes.isEmpty()) {
            throw StalePlan.because(check.changes);
        }
    }

    private void compareControlPlane() {
        KubeVersion version = now.cluster().version();
        if (isOffPath(version, origin.version())) {
            changes.add("The control plane is at %s; the plan goes from %s to %s."
                    .formatted(version, origin.version(), plan.to()));
        }
        boolean up = plan.direction() == Direction.UP;
        Update.Type contrary = up ? Update.Type.VERSION_ROLLBACK : Update.Type.VERSION_UPDATE;
        for (Update update : now.updates()) {
            boolean undoes =
                    update.subject().equals(UpdateSubject.CLUSTER) && update.type() == contrary && !update.hasFailed();
            if (undoes && (update.isRunning() || update.createdAt().isAfter(origin.observedAt()))) {
                changes.add("The control plane was %s (update %s), so the plan is no longer valid."
                        .formatted(up ? "rolled back" : "upgraded", update.id()));
            }
        }
    }

    private boolean isOffPath(KubeVersion version, KubeVersion start) {
        Direction direction = plan.direction();
        return !version.equals(start)
                && (direction.fallsShort(version, start) || direction.fallsShort(plan.to(), version));
    }

    /** A plan that patches nodes names the AMI releases of one Kubernetes version, and would take a node group back to it. */
    private boolean isOffPath(Nodegroup group, Origin.Group planned) {
        return plan.operation() == Plan.Operation.NODES
                ? !group.version().equals(planned.version())
                : isOffPath(group.version(), planned.version());
    }

    private void compareGroups() {
        compareNames(
                "Node group",
                name -> NodeSet.nodegroup(name).ref(),
                origin.nodegroups().stream().map(Origin.Group::name).toList(),
                now.nodegroups().stream()
                        .map(Nodegroup::name)
                        .filter(name -> plan.actions(CanaryAction.SetTemporaryNodegroup.class)
                                .noneMatch(canary -> canary.name().equals(name)))
                        .toList());
        for (Origin.Group planned : origin.nodegroups()) {
            now.nodegroup(planned.name())
                    .filter(group -> !isBeingRetired(group))
                    .ifPresent(group -> {
                        compareVersion(planned, group);
                        compareSizes(planned, group);
                        compareTemplate(planned, group);
                    });
        }
    }

    /** The sizes of a node group that is being retired are frozen by Upshift, or set to zero by EKS. */
    private boolean isBeingRetired(Nodegroup group) {
        Nodegroup.Scaling size = group.scaling();
        boolean frozen = size.min() == size.desired()
                && size.max()
                        == Math.max(
                                Objects.requireNonNullElse(group.updateConfig().maxUnavailable(), 1), size.desired())
                && plan.actions(MigrationAction.SetFrozen.class)
                        .anyMatch(freeze -> freeze.nodegroup().equals(group.name()));
        return plan.deletionOf(group.ref()).isPresent()
                && (frozen || group.status() == Status.DELETING || group.status() == Status.DELETE_FAILED);
    }

    private void compareVersion(Origin.Group planned, Nodegroup group) {
        if (!group.amiType().equals(planned.amiType())) {
            changes.add("Node group %s has the AMI type %s, not %s."
                    .formatted(group.name(), group.amiType(), planned.amiType()));
        } else if (!group.amiType().isCustom() && isOffPath(group, planned)) {
            changes.add("Node group %s is at %s; it was at %s."
                    .formatted(group.name(), group.version(), planned.version()));
        }
    }

    /**
     * EKS raises the maximum during a node group update, and only one that failed can leave it so. An outage changes the
     * minimum and may grow the maximum, and it restores what it found, so the two are judged apart.
     */
    private void compareSizes(Origin.Group planned, Nodegroup group) {
        Nodegroup.Scaling size = group.scaling();
        int raisedBy = size.max() - planned.maxSize();
        boolean byUpdate = raisedBy > 0
                ? isSurge(planned, group.status(), raisedBy)
                : raisedBy < 0 && isSurgeGivenBack(planned, -raisedBy);
        List<Action.ScaleNodegroup> scalings = plan.actions(Action.ScaleNodegroup.class)
                .filter(scale -> scale.nodegroup().equals(group.name()))
                .toList();
        boolean minOnPath = size.min() == planned.minSize()
                || scalings.stream().anyMatch(scale -> size.min() == scale.to().min());
        boolean maxOnPath = raisedBy == 0
                || byUpdate
                || scalings.stream()
                        .anyMatch(scale -> size.max() >= scale.to().max()
                                && size.max() <= Math.max(scale.to().max(), scale.growsUpTo()));
        if (!minOnPath || !maxOnPath) {
            changes.add("Node group %s has minimum size %d and maximum size %d, but the plan expects %d and %d."
                    .formatted(group.name(), size.min(), size.max(), planned.minSize(), planned.maxSize()));
        }
    }

    /**
     * A plan that was made after a failed node group update saw the raised maximum, and the next update lowers it
     * again.
     */
    private boolean isSurgeGivenBack(Origin.Group planned, int loweredBy) {
        return loweredBy <= planned.surge()
                && history.of(UpdateSubject.nodegroup(planned.name())).stream()
                        .filter(update -> update.type() == Update.Type.VERSION_UPDATE
                                && update.createdAt().isBefore(origin.observedAt()))
                        .reduce((earlier, later) -> later)
                        .filter(Update::hasFailed)
                        .isPresent();
    }

    /**
     * An update can finish between reading the node group and reading its history, so the node group's status counts
     * too.
     */
    private boolean isSurge(Origin.Group planned, Status status, int raisedBy) {
        return history.of(UpdateSubject.nodegroup(planned.name())).stream()
                .filter(update -> update.type() == Update.Type.VERSION_UPDATE)
                .anyMatch(update -> update.isRunning()
                        || ((update.hasFailed() || status == Status.UPDATING)
                                && raisedBy <= planned.surge()
                                && !update.createdAt()
                                        .isBefore(origin.observedAt().minus(CLOCK_SKEW))));
    }

    private void compareTemplate(Origin.Group planned, Nodegroup group) {
        Nodegroup.Template template = group.launchTemplate();
        boolean onPath = Objects.equals(template, planned.launchTemplate())
                || manualGoals()
                        .anyMatch(goal -> goal instanceof Goal.KubeletsAt kubelets
                                && kubelets.nodes().ref().equals(group.ref()))
                || plan.actions(Action.SetInstanceType.class)
                        .filter(change -> change.nodegroup().equals(group.name()))
                        .flatMap(change -> UpdateTemplates.of(change, now.launchTemplates()).stream())
                        .anyMatch(target -> target.equals(template))
                || UpdateTemplates.updatesOf(group.name(), plan)
                        .flatMap(update -> UpdateTemplates.of(update.image(), now.launchTemplates()).stream())
                        .anyMatch(target -> target.equals(template));
        if (!onPath) {
            changes.add("Node group %s uses %s, not %s."
                    .formatted(group.name(), describe(template), describe(planned.launchTemplate())));
        }
    }

    private static String describe(Nodegroup.@Nullable Template template) {
        return template == null ? "no launch template" : "version " + template.version() + " of " + template.id();
    }

    private void compareAddons() {
        Map<String, Origin.InstalledAddon> before =
                origin.addons().stream().collect(toMap(Origin.InstalledAddon::name, addon -> addon));
        for (Addon addon : now.addons()) {
            Origin.InstalledAddon was = before.get(addon.name());
            if (was == null) {
                changes.add("Add-on " + addon.name() + " was added after the plan was made.");
            } else if (!isOnPath(addon, was)) {
                changes.add("Add-on %s is at %s, an add-on version that the plan does not expect."
                        .formatted(addon.name(), addon.version()));
            }
        }
        origin.addons().stream()
                .filter(was -> was.managed() && now.addon(was.name()).isEmpty())
                .forEach(was -> changes.add("Add-on " + was.name() + " no longer exists."));
    }

    /** In a manual step, the user may install a later add-on version than the plan asks for. */
    private boolean isOnPath(Addon addon, Origin.InstalledAddon was) {
        Goal reached = new Goal.AddonAt(addon.name(), addon.version());
        return (was.managed() && addon.version().equals(was.version()))
                || plan.steps().stream()
                        .flatMap(step -> step.action().aim().stream())
                        .anyMatch(reached::equals)
                || manualGoals()
                        .anyMatch(goal -> goal instanceof Goal.AddonAt asked
                                && asked.name().equals(addon.name())
                                && !plan.direction().fallsShort(addon.version(), asked.version()));
    }

    private Stream<Goal> manualGoals() {
        return plan.actions(Action.Handoff.class).map(manual -> manual.goal().bare());
    }

    private void compareNames(
            String kind, Function<String, ObjectRef> refOf, List<String> planned, List<String> present) {
        planned.stream()
                .filter(name -> !present.contains(name)
                        && plan.deletionOf(refOf.apply(name)).isEmpty())
                .forEach(name -> changes.add(kind + " " + name + " no longer exists."));
        present.stream()
                .filter(name -> !planned.contains(name) && !plan.creates(refOf.apply(name)))
                .forEach(name -> changes.add(kind + " " + name + " was added after the plan was made."));
    }
}
