package dev.upshift.run.step.migration;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.NodeRoles;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StalePlan;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Deletes a managed node group, after checking again that this terminates no pod and removes no other node's access to
 * the cluster.
 */
public final class GroupDeletionHandler extends ActionHandler<MigrationAction.DeleteNodegroup> {
    /** EKS's lifecycle hook can hold an instance for 30 minutes. */
    private static final Duration LONGEST_DELETION = Duration.ofMinutes(45);

    private final String name = action.name();
    private final WaitTimer toGo = context.timer(LONGEST_DELETION);
    private final WaitTimer toServe = context.timer(Timeout.SETTLE);
    private final GroupTraffic traffic = new GroupTraffic(context, name);
    private boolean sent;
    private boolean sawDeleting;

    public GroupDeletionHandler(StepContext context, MigrationAction.DeleteNodegroup action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Nodegroup group = context.eks().nodegroup(name).orElse(null);
        if (group == null) {
            return StepState.DONE;
        }
        sawDeleting |= group.status() == Status.DELETING;
        if (!sent && !sawDeleting) {
            return beforeDeleting(group);
        }
        if ((sawDeleting && group.status() == Status.DELETE_FAILED) || toGo.hasRunOut()) {
            return new StepState.Failed(
                    "EKS has not deleted node group " + name + ", which is " + group.status()
                            + Issue.reporting(group.healthIssues()),
                    "Its pods have already moved. Fix the problem that EKS reports, and apply the plan again.");
        }
        return new StepState.Running("EKS is deleting node group " + name + ".");
    }

    private StepState beforeDeleting(Nodegroup group) {
        Optional<ScalingGroupSettings> settings = traffic.settings();
        Optional<Finding> orphans = settings.flatMap(traffic::orphans);
        if (orphans.isPresent()) {
            return new StepState.ToDo(() -> refuse(orphans.get()));
        }
        Optional<String> waiting = settings.flatMap(traffic::servedOnlyByIt)
                .map(source -> "The only healthy targets of " + source + " are in node group " + name + ".");
        if (waiting.isEmpty()) {
            return new StepState.ToDo(() -> delete(group, settings));
        }
        return toServe.hasRunOut()
                ? new StepState.Failed(
                        waiting.get() + " The node group was not deleted.",
                        "Find out why the other nodes fail the target group's health check, and apply the"
                                + " plan again.")
                : new StepState.Running(waiting.get());
    }

    private void refuse(Finding finding) {
        throw new UpshiftException(new Problem(
                Reason.BLOCKED,
                "Node group " + name + " was not deleted.",
                "Fix this, then apply the plan again.",
                List.of(finding)));
    }

    private void delete(Nodegroup group, Optional<ScalingGroupSettings> settings) {
        GroupDetail detail = context.eks().groupDetail(name).orElseThrow(() -> StalePlan.missing("Node group " + name));
        ObjectNode described = Json.MAPPER.valueToTree(detail);
        settings.ifPresent(found -> described.set("autoScalingGroup", Json.MAPPER.valueToTree(found)));
        // A temporary copy holds nothing of the user's, and its undo must not depend on a folder or a Secret.
        if (!detail.hasTemporaryTag() && context.backUp(() -> Backup.ofCompute(context, group, described))) {
            return;
        }
        requireRoleKept(detail);
        context.live().forget();
        List<Pod> left = context.live().podsToDrainFrom(context.live().nodesOfGroup(name));
        if (!left.isEmpty()) {
            throw new UpshiftException(PodMessages.refusal(group.ref(), left));
        }
        context.change(
                "Asking EKS to delete node group " + name + ".",
                writers -> writers.eks().deleteNodegroup(name));
        sent = true;
    }

    private void requireRoleKept(GroupDetail detail) {
        if (context.live().nodes().stream()
                .noneMatch(node -> node.compute() == Compute.SELF_MANAGED || node.compute() == Compute.KARPENTER)) {
            return;
        }
        List<GroupDetail> remaining = context.eks().nodegroupNames().stream()
                .filter(other -> !other.equals(name))
                .flatMap(other -> context.eks().groupDetail(other).stream())
                .toList();
        NodeRoles.beforeDeleting(
                        detail,
                        remaining,
                        context.kube().mappedRoles(),
                        context.ports().ec2().unmanagedMachines())
                .ifPresent(this::refuse);
    }
}
