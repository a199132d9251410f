package dev.upshift.plan.planner.migration;

import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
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
import java.util.ArrayList;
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
 * @param replacement the replacement node group that the plan creates first, if any
 */
public record NodegroupRetirement(
        Draft draft,
        Nodegroup group,
        @Nullable MoveDestination destination,
        @Nullable Nodegroup replacement) {

    public void write(StageDraft stage) {
        write(stage, TaskChain.EMPTY);
    }

    /** @param creation the step that creates the replacement */
    void write(StageDraft stage, TaskChain creation) {
        draft.relyOn(Source.Type.CRON_JOBS);
        if (replacement == null) {
            checkRole();
        }
        checkScalingGroup();
        DrainSteps drain = new DrainSteps(draft, new DrainTarget.Managed(group.name()), name());
        Optional<MoveSoak> soak = MoveSoak.of(draft, group, replacement);
        List<TaskChain> moves =
                empty(drain, TaskChain.of(soak.map(MoveSoak::soak).stream().toList()));
        List<StageDraft.Made> trial =
                stage.make(soak.map(found -> found.trial(moves)).orElse(List.of()));
        stage.then(creation);
        List<StageDraft.Made> cordon = stage.make(List.of(drain.cordon()));
        List<StageDraft.Made> slowed = stage.make(slowing());
        stage.during(freezing(), NodegroupRetirement::needsCordon, () -> {
            stage.inTurn(trial.isEmpty() ? moves : List.of(MoveSoak.keepingStrategies(moves)));
            stage.undo(trial, NodegroupRetirement::needsCordon);
            stage.then(deletion());
        });
        stage.undo(slowed, deletion().action()::equals);
        stage.undo(cordon, NodegroupRetirement::needsCordon);
    }

    /** Returns chains that must run in order. */
    private List<TaskChain> empty(DrainSteps drain, TaskChain soak) {
        List<TaskChain> chains = new ArrayList<>();
        ClusterIndex index = draft.index();
        Set<ObjectRef> repinned = new HashSet<>();
        WorkloadMoves moves = new WorkloadMoves(draft);
        for (PodTemplateOwner workload : index.movable()) {
            pinOf(workload).ifPresent(label -> {
                repinned.add(workload.ref());
                chains.addAll(repin(workload, label, moves));
            });
        }
        index.snapshot().kubernetes().workloads().forEach(this::checkDaemonSet);
        IndexedNodes nodes = index.nodesOf(group);
        List<Pod> staying = nodes.pods().stream()
                .filter(pod -> !repinned.contains(pod.controller()))
                .toList();
        chains.add(drain.drain(
                staying, nodes.size(), false, task -> TaskChain.of(task).then(soak)));
        return chains;
    }

    private void checkDaemonSet(Workload workload) {
        Label label =
                workload.kind() == Workload.Kind.DAEMON_SET ? pinOf(workload).orElse(null) : null;
        if (label != null) {
            draft.note(Finding.warning(RuleId.PINNED_TO_NODEGROUP)
                    .about(workload.ref())
                    .saying(
                            workload.ref() + " is pinned to node group " + group.name() + " by " + label
                                    + ", so it will have no node to run on.",
                            "If the pods that move need it, let it run on their new nodes before you apply."));
        }
    }

    private List<TaskChain> repin(PodTemplateOwner workload, Label label, WorkloadMoves moves) {
        String pinned = workload.ref() + " is pinned to node group " + group.name() + " by " + label + ".";
        if (destination == null) {
            draft.note(Finding.blocker(RuleId.PINNED_TO_NODEGROUP)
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
                        .filter(label -> replacement == null && !isElsewhere(label));
        return Stream.concat(Stream.of(Label.ofNodegroup(group.name())), own)
                .filter(label -> PlacementPatch.asksFor(workload.template(), label))
                .filter(label -> workload.template().nodeTerms().stream()
                        .allMatch(term -> term.requirements().contains(label.asRequirement())))
                .findFirst();
    }

    private boolean isElsewhere(Label label) {
        ClusterIndex index = draft.index();
        return Stream.concat(
                        index.groups().stream()
                                .filter(other -> !other.equals(group))
                                .map(Nodegroup::labels),
                        index.snapshot().kubernetes().nodes().stream()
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
        return List.of(Task.of(
                        name() + "/lower-max-unavailable",
                        new Action.SetUpdateConfig(group.name(), new UpdateConfig(1, null, own.strategy())),
                        Estimates.CONFIG_UPDATE)
                .because("Sets maxUnavailable to 1, because EKS does not let it exceed the node group's"
                        + " maximum size, which the next step may lower.")
                .undoneBy(name() + "/restore-max-unavailable", new Action.SetUpdateConfig(group.name(), own))
                .because("Restores the node group's original maxUnavailable, if the node group still exists."));
    }

    /** Fixes the node group's size, because Cluster Autoscaler would grow it for any pod that is briefly Pending. */
    private List<TemporaryChangeDraft> freezing() {
        if (draft.index().movable().stream()
                .noneMatch(workload -> draft.catalog().runs(Components.CLUSTER_AUTOSCALER, workload.template()))) {
            return List.of();
        }
        Nodegroup.Scaling sizes = group.scaling();
        return List.of(Task.of(
                        name() + "/freeze",
                        new MigrationAction.SetFrozen(group.name(), true, sizes.min(), sizes.max()),
                        Estimates.CONFIG_UPDATE)
                .because("Sets the node group's minimum and maximum size to its current size, so that"
                        + " Cluster Autoscaler cannot add nodes to it. Other node groups scale as before.")
                .undoneBy(
                        name() + "/thaw", new MigrationAction.SetFrozen(group.name(), false, sizes.min(), sizes.max()))
                .because("Restores the node group's original minimum and maximum size, if the node group"
                        + " still exists."));
    }

    private Task deletion() {
        Owner owner = draft.index().ownerOf(group.ref());
        Action action =
                ManualStepInstructions.deletion(owner, group.ref(), new MigrationAction.DeleteNodegroup(group.name()));
        return Task.of(name() + "/delete", action, Estimates.DELETION)
                .because("Deletes the node group, after checking again that only DaemonSet and mirror pods run on it.")
                .irreversibly("A deleted node group cannot be restored. Its configuration is backed up.");
    }

    private void checkScalingGroup() {
        SnapshotDetails details = draft.index().details();
        ScalingGroupSettings settings = details.scalingGroupOf(group.name()).orElse(null);
        if (settings == null) {
            String why = details.unreadOf(Source.Type.SCALING_GROUPS).stream()
                    .filter(unread -> group.name().equals(unread.source().name()))
                    .map(UnreadableSource::reason)
                    .findFirst()
                    .orElse("The snapshot does not contain it.");
            draft.note(Attachments.unread(group.name(), why));
            return;
        }
        Attachments attachments = new Attachments(draft.snapshot().cluster(), settings);
        String destinationGroup = destination == null ? null : destination.nodegroup();
        if (replacement == null) {
            attachments
                    .beforeDeleting(details.scalingGroupSettings(), destinationGroup)
                    .ifPresent(draft::note);
        }
        attachments.leftBehind(destinationGroup).ifPresent(draft::note);
        attachments.incomplete().ifPresent(draft::note);
    }

    private void checkRole() {
        SnapshotDetails details = draft.index().details();
        draft.relyOn(Source.Type.AWS_AUTH, Source.Type.MACHINES, Source.Type.GROUP_DETAILS);
        List<GroupDetail> others = details.groups().stream()
                .filter(other -> !other.nodegroup().equals(group.name()))
                .toList();
        details.group(group.name())
                .flatMap(detail -> NodeRoles.beforeDeleting(detail, others, details.mappedRoles(), details.machines()))
                .ifPresent(draft::note);
    }

    private static boolean needsCordon(Action action) {
        return action instanceof MigrationAction.DrainNodes
                || action instanceof MigrationAction.DeleteNodegroup
                || action instanceof MigrationAction.MoveWorkload;
    }

    private String name() {
        return "nodegroup/" + group.name();
    }
}
