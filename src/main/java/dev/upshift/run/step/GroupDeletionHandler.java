package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ScalingGroupSettings;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Pool;
import dev.upshift.plan.Step;
import dev.upshift.policy.NodeRoles;
import dev.upshift.store.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Deletes a managed group when a fresh look finds that it would end no pod, and lock out no other node. */
final class GroupDeletionHandler extends Decider {
    /** EKS's lifecycle hook can hold an instance for 30 minutes. */
    private static final Duration LONGEST_DELETION = Duration.ofMinutes(45);

    private final String name;
    private final Patience toGo;
    private final Patience toServe;
    private final GroupTraffic traffic;
    private boolean sent;
    private boolean sawDeleting;

    GroupDeletionHandler(Workbench bench, Step step, String name) {
        super(bench, step);
        this.name = name;
        toGo = bench.patience(LONGEST_DELETION);
        toServe = bench.patience(Timeout.SETTLE);
        traffic = new GroupTraffic(bench, step, name);
    }

    @Override
    public StepState observe() {
        Nodegroup group = bench.eks().nodegroup(name).orElse(null);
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
                            + Phrases.reporting(group.healthIssues()),
                    "Its pods have moved. Mend what EKS names, and apply the plan again.");
        }
        return new StepState.Running("EKS is deleting node group " + name + ".");
    }

    private StepState beforeDeleting(Nodegroup group) {
        Optional<ScalingGroupSettings> settings = traffic.settings();
        Optional<Finding> orphans = settings.flatMap(traffic::orphans);
        if (orphans.isPresent()) {
            return toDo(() -> refuse(orphans.get()));
        }
        Optional<String> waiting = settings.flatMap(traffic::servedOnlyByIt)
                .map(source -> "The only healthy targets of " + source + " are in node group " + name + ".");
        if (waiting.isEmpty()) {
            return toDo(() -> delete(group, settings));
        }
        return toServe.hasRunOut()
                ? new StepState.Failed(
                        waiting.get() + " The group was not deleted.",
                        "Find out why the other nodes fail its health check, and apply the plan again.")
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
        GroupDetail detail = bench.compute()
                .groupDetail(name)
                .orElseThrow(() -> StalePlan.because(List.of("Node group " + name + " is gone.")));
        ObjectNode described = Json.MAPPER.valueToTree(detail);
        settings.ifPresent(found -> described.set("autoScalingGroup", Json.MAPPER.valueToTree(found)));
        if (bench.backUp(step, group, () -> described)) {
            return;
        }
        requireRoleKept(detail);
        bench.world().forget();
        List<Pod> left = bench.world().tenantsOf(bench.world().nodesOf(new Pool.Managed(name)));
        if (!left.isEmpty()) {
            throw new UpshiftException(Occupants.refusal(group.ref(), left));
        }
        bench.change(
                step,
                "Asking EKS to delete node group " + name + ".",
                () -> bench.compute().deleteNodegroup(name));
        sent = true;
    }

    private void requireRoleKept(GroupDetail detail) {
        if (bench.world().nodes().stream()
                .noneMatch(node -> node.compute() == Compute.SELF_MANAGED || node.compute() == Compute.KARPENTER)) {
            return;
        }
        List<GroupDetail> remaining = bench.eks().nodegroupNames().stream()
                .filter(other -> !other.equals(name))
                .flatMap(other -> bench.compute().groupDetail(other).stream())
                .toList();
        NodeRoles.beforeDeleting(
                        detail,
                        remaining,
                        bench.workloads().mappedRoles(),
                        bench.compute().unmanagedMachines())
                .ifPresent(this::refuse);
    }
}
