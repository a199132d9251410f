package dev.upshift.plan.planner.migration;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.plan.planner.node.Soaks;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Plans the soak between the drain of a node group and its deletion, and the trial that moves the pods back if it fails.
 *
 * @param created the replacement node group, if the plan creates one
 */
record MoveSoak(Draft draft, Nodegroup group, @Nullable String created, Duration duration) {
    /** Empty if no soak is wanted, or there are no pods to watch. */
    static Optional<MoveSoak> of(Draft draft, Nodegroup group, @Nullable Nodegroup replacement) {
        return Soaks.wanted(draft)
                .filter(duration ->
                        !duration.isZero() && draft.index().nodesOf(group).size() > 0)
                .map(duration -> new MoveSoak(draft, group, replacement == null ? null : replacement.name(), duration));
    }

    /** Joins the chains, so that a workload keeps its temporary rollout strategy for as long as it may have to move back. */
    static TaskChain keepingStrategies(List<TaskChain> moves) {
        TaskChain rest = TaskChain.EMPTY;
        for (int index = moves.size() - 1; index >= 0; index--) {
            rest = moves.get(index).thenBeforeUndoing(rest);
        }
        return rest;
    }

    Task soak() {
        String subject = requireNonNullElse(created, group.name());
        return Task.of(
                        "nodegroup/" + subject + "/soak",
                        new Action.Soak(List.of(NodeSet.nodegroup(subject).ref()), duration),
                        duration)
                .because("Watches the applications on their new nodes for " + Durations.format(duration)
                        + ", while node group " + group.name() + " still exists.");
    }

    /**
     * Empty if Upshift could not move every pod back, which a finding then says.
     *
     * @param moves the steps that edit pod templates and drain the node group
     */
    List<TemporaryChangeDraft> trial(List<TaskChain> moves) {
        List<Action> actions = moves.stream()
                .flatMap(chain -> chain.tasks().stream())
                .map(Task::action)
                .toList();
        List<MigrationAction.MoveWorkload> edits = only(MigrationAction.MoveWorkload.class, actions);
        List<ObjectRef> manual = edits.stream()
                .filter(MigrationAction.MoveWorkload::handedOff)
                .map(MigrationAction.MoveWorkload::workload)
                .toList();
        if (!manual.isEmpty()) {
            draft.note(Finding.warning(RuleId.NOT_UNDONE)
                    .about(group.ref())
                    .saying(
                            "If the soak fails, the run stops and keeps node group %s, but Upshift cannot move the pods back, because you edit %s in a manual step."
                                    .formatted(group.name(), Words.some(manual)),
                            "To go back, apply the plan with --abandon, revert that edit, and drain the new nodes."));
            return List.of();
        }
        MigrationAction.DrainNodes drain =
                only(MigrationAction.DrainNodes.class, actions).get(0);
        List<CanaryAction.SetMoveTrial.Repin> repins = edits.stream()
                .map(edit -> new CanaryAction.SetMoveTrial.Repin(edit.workload(), edit.siting()))
                .toList();
        Map<ObjectRef, Integer> pods = draft.index().nodesOf(group).pods().stream()
                .collect(Collectors.toMap(Pod::controllerOrSelf, pod -> 1, Integer::sum));
        List<CanaryAction.SetMoveTrial.Tenant> tenants = drain.tenants().stream()
                .map(workload -> new CanaryAction.SetMoveTrial.Tenant(workload, pods.getOrDefault(workload, 0)))
                .toList();
        Action end = new CanaryAction.SetMoveTrial(group.name(), created, repins, tenants, drain.losses(), false);
        String name = "nodegroup/" + group.name();
        Action begin = new CanaryAction.SetMoveTrial(group.name(), created, List.of(), List.of(), List.of(), true);
        String why =
                "If the applications fail before the soak has ended, Upshift uncordons the old nodes and moves the pods back"
                        + (created == null ? "." : ", and deletes node group " + created + ".");
        return List.of(Task.of(name + "/begin-trial", begin, Estimates.PATCH)
                .because(why)
                .undoneBy(name + "/end-trial", end)
                .because("The applications work on their new nodes. From here on, nothing is undone."));
    }

    private static <A extends Action> List<A> only(Class<A> type, List<Action> actions) {
        return actions.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
