package dev.upshift.app.rehearsal;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.Goal;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.sandbox.memory.BreakingApplication;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides which application breaks in a rehearsal with the fault {@code app-breaks}. */
record ApplicationChoice(Plan plan, Snapshot.Kubernetes cluster, BreakingApplication breaking) {
    /** @param path as {@code NAMESPACE/NAME} */
    Workload named(String path) {
        Workload workload = cluster.workloads().stream()
                .filter(one -> one.ref().path().equals(path))
                .min(Comparator.comparing(Workload::kind))
                .orElseThrow(() -> UpshiftException.usage(
                        "The cluster has no Deployment, StatefulSet or DaemonSet '" + path + "'.",
                        "Name one as NAMESPACE/NAME, or leave out --workload to let Upshift choose."));
        if (workload.replicas().ready() == 0) {
            throw UpshiftException.usage(
                    workload.ref() + " has no Ready pod, so the rehearsal cannot show what happens when it breaks.",
                    "Name a workload that is serving.");
        }
        breaking.choose(workload.ref());
        return workload;
    }

    Workload onFirstNodes() {
        return breaking.chooseOn(replacementOrder())
                .flatMap(chosen -> cluster.workloads().stream()
                        .filter(one -> one.ref().equals(chosen))
                        .findFirst())
                .orElseThrow(() -> UpshiftException.usage(
                        "This plan replaces no nodes that run a healthy application, so the fault app-breaks has nothing to break.",
                        "Name a workload with --workload NAMESPACE/NAME, or rehearse without this fault."));
    }

    /** Nodes that already have their step's version come last, because an earlier run may have replaced them. */
    private List<NodeSet> replacementOrder() {
        Map<NodeSet, List<Node>> sets = NodeSets.of(cluster.nodes(), cluster.pods());
        return plan.steps().stream()
                .sorted(Comparator.comparing(step -> step.result().orElse(null) instanceof Goal.KubeletsAt goal
                        && sets.getOrDefault(goal.nodes(), List.of()).stream()
                                .noneMatch(node -> node.kubelet().isBefore(goal.version()))))
                .flatMap(step -> nodesLeftIn(step).stream())
                .distinct()
                .toList();
    }

    private static Optional<NodeSet> nodesLeftIn(Step step) {
        if (step.action() instanceof MigrationAction.DrainNodes drain
                && drain.pool() instanceof DrainTarget.Managed group) {
            return Optional.of(NodeSet.nodegroup(group.name()));
        }
        if (step.action() instanceof MigrationAction.MoveWorkload move) {
            return Optional.of(NodeSet.fargate(move.workload()));
        }
        return step.result(Goal.KubeletsAt.class).map(Goal.KubeletsAt::nodes);
    }
}
