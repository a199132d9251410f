package dev.upshift.plan.planner.migration;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.kube.Label;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.Action;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.IndexedNodes;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.StageDraft;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.node.DrainSteps;
import dev.upshift.policy.Attachments;
import dev.upshift.policy.NodeRoles;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans the steps that drain a managed node group and delete it.
 *
 * @param destination where workloads that are pinned to the node group are moved; without one, they block the plan
 * @param successor the replacement node group that the plan creates first, if any
 */
public record NodegroupRetirement(
        Draft draft,
        Nodegroup group,
        @Nullable MoveDestination destination,
        @Nullable Nodegroup successor) {
    private static final String PINNED = "pinned-to-nodegroup";

    public void write(StageDraft stage) {
        draft.relyOn(Source.Type.CRON_JOBS);
        if (successor == null) {
            checkRole();
        }
        checkScalingGroup();
        DrainSteps drain = new DrainSteps(draft, new DrainTarget.Managed(group.name()), "nodegroup/" + group.name());
        stage.during(
                List.of(drain.cordon()),
                NodegroupRetirement::needsCordon,
                () -> stage.during(
                        slowing(),
                        this::isDeletion,
                        () -> stage.during(
                                freezing(), NodegroupRetirement::needsCordon, () -> emptyAndDelete(stage, drain))));
    }

    private void emptyAndDelete(StageDraft stage, DrainSteps drain) {
        ClusterIndex survey = draft.survey();
        Set<ObjectRef> repinned = new HashSet<>();
        WorkloadMoves moves = new WorkloadMoves(draft);
        for (PodTemplateOwner workload : survey.movable()) {
            pinOf(workload).ifPresent(label -> {
                repinned.add(workload.ref());
                stage.inTurn(repin(workload, label, moves));
            });
        }
        survey.snapshot().kubernetes().workloads().stream()
                .filter(workload -> workload.kind() == Workload.Kind.DAEMON_SET)
                .forEach(
                        daemons -> pinOf(daemons)
                                .ifPresent(
                                        label -> draft.note(
                                                Finding.warning(PINNED)
                                                        .about(daemons.ref())
                                                        .saying(
                                                                daemons.ref() + " is pinned to node group "
                                                                        + group.name() + " by " + label
                                                                        + ", so it will have no node to run on.",
                                                                "If the pods that move need it, let it run on their new nodes before you apply."))));
        IndexedNodes nodes = survey.nodesOf(group);
        List<Pod> staying = nodes.pods().stream()
                .filter(pod -> !repinned.contains(pod.controller()))
                .toList();
        stage.inTurn(List.of(drain.drain(staying, nodes.size(), false), TaskChain.of(deletion())));
    }

    private List<TaskChain> repin(PodTemplateOwner workload, Label label, WorkloadMoves moves) {
        String pinned = workload.ref() + " is pinned to node group " + group.name() + " by " + label + ".";
        if (destination == null) {
            draft.note(Finding.blocker(PINNED)
                    .about(workload.ref())
                    .saying(
                            pinned,
                            "Use --to-nodegroup NAME to pin it to another node group, preferably"
                                    + " with --pin KEY=VALUE and a label of your own."));
            return List.of();
        }
        destination.advice().ifPresent(draft::note);
        Label pin = PlacementPatch.asksFor(workload.template(), destination.pin()) ? null : destination.pin();
        return moves.move(workload, new PlacementPatch(null, label, pin), null, pinned);
    }

    /** Returns a label that the pod template requires, and that only this node group's nodes have. */
    private Optional<Label> pinOf(PodTemplateOwner workload) {
        Stream<Label> own = new TreeMap<>(group.labels())
                .entrySet().stream()
                        .map(label -> new Label(label.getKey(), label.getValue()))
                        .filter(label -> successor == null && !isElsewhere(label));
        return Stream.concat(Stream.of(Label.ofNodegroup(group.name())), own)
                .filter(label -> PlacementPatch.asksFor(workload.template(), label))
                .filter(label -> workload.template().nodeTerms().stream()
                        .allMatch(term -> term.requirements().contains(label.asRequirement())))
                .findFirst();
    }

    private boolean isElsewhere(Label label) {
        ClusterIndex survey = draft.survey();
        return Stream.concat(
                        survey.groups().stream()
                                .filter(other -> !other.equals(group))
                                .map(Nodegroup::labels),
                        survey.snapshot().kubernetes().nodes().stream()
                                .filter(node -> !node.isIn(group.name()))
                                .map(Node::labels))
                .anyMatch(labels -> label.value().equals(labels.get(label.key())));
    }

    /**
     * EKS refuses a maximum size below {@code maxUnavailable}, and the node group may have only one node when its size
     * is fixed.
     */
    private List<TemporaryChangeDraft> slowing() {
        UpdateConfig own = group.updateConfig();
        if (freezing().isEmpty()
                || Objects.requireNonNullElse(own.maxUnavailable(), 1) == 1
                || own.strategy() == UpdateConfig.Strategy.UNKNOWN) {
            return List.of();
        }
        String name = "nodegroup/" + group.name();
        return List.of(new TemporaryChangeDraft(
                new Task(
                        name + "/lower-max-unavailable",
                        new Action.SetUpdateConfig(group.name(), new UpdateConfig(1, null, own.strategy())),
                        Estimates.CONFIG_UPDATE,
                        "Sets maxUnavailable to 1, because EKS does not let it exceed the node group's"
                                + " maximum size, which the next step may lower."),
                new Task(
                        name + "/restore-max-unavailable",
                        new Action.SetUpdateConfig(group.name(), own),
                        Estimates.CONFIG_UPDATE,
                        "Restores the node group's original maxUnavailable, if the node group still exists.")));
    }

    /** Fixes the node group's size, because Cluster Autoscaler would grow it for any pod that is briefly Pending. */
    private List<TemporaryChangeDraft> freezing() {
        if (draft.survey().movable().stream()
                .noneMatch(workload -> draft.catalog().runs(Components.CLUSTER_AUTOSCALER, workload.template()))) {
            return List.of();
        }
        Nodegroup.Scaling sizes = group.scaling();
        String name = "nodegroup/" + group.name();
        return List.of(new TemporaryChangeDraft(
                new Task(
                        name + "/freeze",
                        new MigrationAction.SetFrozen(group.name(), true, sizes.min(), sizes.max()),
                        Estimates.CONFIG_UPDATE,
                        "Sets the node group's minimum and maximum size to its current size, so that"
                                + " Cluster Autoscaler cannot add nodes to it. Other node groups scale as before."),
                new Task(
                        name + "/thaw",
                        new MigrationAction.SetFrozen(group.name(), false, sizes.min(), sizes.max()),
                        Estimates.CONFIG_UPDATE,
                        "Restores the node group's original minimum and maximum size, if the node group"
                                + " still exists.")));
    }

    private Task deletion() {
        Owner owner = draft.survey().ownerOf(group.ref());
        Action action = owner == Owner.UPSHIFT
                ? new MigrationAction.DeleteNodegroup(group.name())
                : new Action.Handoff(
                        owner, new Goal.Deleted(group.ref()), ManualStepInstructions.deletion(owner, group.ref()));
        return new Task(
                        "nodegroup/" + group.name() + "/delete",
                        action,
                        Estimates.DELETION,
                        "Deletes the node group, after checking again that only DaemonSet and mirror pods run on it.")
                .endingWayBack("A deleted node group cannot be restored. Its configuration is backed up.");
    }

    private void checkScalingGroup() {
        SnapshotDetails around = draft.survey().surroundings();
        ScalingGroupSettings settings = around.scalingGroupOf(group.name()).orElse(null);
        if (settings == null) {
            String why = around.unreadOf(Source.Type.SCALING_GROUPS).stream()
                    .filter(unread -> group.name().equals(unread.source().name()))
                    .map(UnreadableSource::reason)
                    .findFirst()
                    .orElse("The snapshot does not contain it.");
            draft.note(Attachments.unread(group.name(), why));
            return;
        }
        Attachments attachments = new Attachments(draft.survey().snapshot().cluster(), settings);
        String heir = destination == null ? null : destination.nodegroup();
        if (successor == null) {
            attachments.beforeDeleting(around.scalingGroupSettings(), heir).ifPresent(draft::note);
        }
        attachments.leftBehind(heir).ifPresent(draft::note);
        attachments.incomplete().ifPresent(draft::note);
    }

    private void checkRole() {
        SnapshotDetails around = draft.survey().surroundings();
        draft.relyOn(Source.Type.AWS_AUTH, Source.Type.MACHINES, Source.Type.GROUP_DETAILS);
        List<GroupDetail> others = around.groups().stream()
                .filter(other -> !other.nodegroup().equals(group.name()))
                .toList();
        around.group(group.name())
                .flatMap(detail -> NodeRoles.beforeDeleting(detail, others, around.mappedRoles(), around.machines()))
                .ifPresent(draft::note);
    }

    private static boolean needsCordon(Action action) {
        return action instanceof MigrationAction.DrainNodes
                || action instanceof MigrationAction.DeleteNodegroup
                || action instanceof MigrationAction.MoveWorkload;
    }

    private boolean isDeletion(Action action) {
        return action.equals(deletion().action());
    }
}
