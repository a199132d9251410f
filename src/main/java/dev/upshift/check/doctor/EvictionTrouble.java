package dev.upshift.check.doctor;

import dev.upshift.catalog.Operators;
import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Diagnoses what blocks the drain of a node. */
record EvictionTrouble(Symptoms symptoms, Evidence evidence) {

    Stream<Finding> findings() {
        return Stream.concat(
                evidence.snapshot().eks().nodegroups().stream().flatMap(this::ofUpdate),
                symptoms.scalingGroups().stream().flatMap(this::heldByHook));
    }

    /** EKS names the node, not the pod. During an update it names nothing, so the cordoned nodes are used instead. */
    private Stream<Finding> ofUpdate(Nodegroup group) {
        UpdateSubject subject = UpdateSubject.nodegroup(group.name());
        Optional<Issue> error = symptoms.errorOf(subject, "PodEvictionFailure");
        if (error.isEmpty() && !evidence.snapshot().eks().isUpdating(subject)) {
            return Stream.empty();
        }
        List<String> named = error.map(Issue::resourceIds).orElse(List.of());
        Severity severity = error.isPresent() ? Severity.BLOCKER : Severity.WARNING;
        List<Finding> culprits = evidence.nodesOf(NodeSet.nodegroup(group.name())).stream()
                .filter(node -> node.cordoned() || named.contains(node.name()))
                .sorted(Comparator.comparing(node -> !named.contains(node.name())))
                .flatMap(node -> Stream.concat(evidence.podsOn(node).stream(), evidence.heldByFinalizers(node)))
                .filter(pod -> !pod.staysWithNode())
                .flatMap(pod -> holder(pod, severity).stream())
                .toList();
        String failed = "The last update of node group " + group.name()
                + " could not evict a pod, but nothing blocks eviction now. EKS said: ";
        return culprits.isEmpty()
                ? error.stream()
                        .map(issue -> Finding.warning(RuleId.EVICTION_BLOCKED)
                                .about(group.ref())
                                .saying(failed + issue.message(), "Apply the plan again."))
                : culprits.stream();
    }

    private Optional<Finding> holder(Pod pod, Severity severity) {
        List<DisruptionBudget> budgets = evidence.budgetsOf(pod);
        String stuck = pod.ref() + " cannot be evicted from node " + pod.node();
        Finding.Builder finding = Finding.of(RuleId.EVICTION_BLOCKED, severity).about(pod.controllerOrSelf());
        if (pod.terminating()) {
            return Optional.of(
                    finding.about(pod.workload())
                            .saying(
                                    stuck + ": a finalizer blocks its deletion.",
                                    "Make sure that the controller that owns the finalizer is running, or remove the finalizer. Then apply the plan again."));
        }
        if (budgets.size() > 1) {
            List<String> names = budgets.stream().map(DisruptionBudget::name).toList();
            return Optional.of(finding.saying(
                    stuck + ": it is covered by several PDBs (" + Words.some(names) + ").",
                    "Narrow their selectors, which 'kubectl -n " + pod.namespace()
                            + " get pdb -o wide' shows. Then apply the plan again."));
        }
        if (budgets.size() == 1 && budgets.get(0).disruptionsAllowed() == 0) {
            return Optional.of(heldBy(budgets.get(0), pod, finding, stuck));
        }
        if (pod.controller() == null || !Placement.toleratesCordon(pod.spec())) {
            return Optional.empty();
        }
        return Optional.of(finding.saying(
                stuck + ": it tolerates the taint of a cordoned node, so it is scheduled there again.",
                "Remove the tolerations that it does not need. Then apply the plan again."));
    }

    private Finding heldBy(DisruptionBudget budget, Pod pod, Finding.Builder finding, String stuck) {
        String summary = "%s: %s allows no eviction, with %d of %d pods healthy."
                .formatted(stuck, budget.ref(), budget.currentHealthy(), budget.expectedPods());
        Pod failing = evidence.podsIn(budget.namespace()).stream()
                .filter(other -> other.isFailing() && evidence.budgetsOf(other).contains(budget))
                .findFirst()
                .orElse(null);
        if (failing == null || !pod.ready()) {
            return finding.about(budget.ref()).saying(summary, fixFor(budget, pod) + " Then apply the plan again.");
        }
        // The PDB is all that keeps the pods that still serve from failing in the same way.
        String cause = " Pod %s of %s is in %s on node %s."
                .formatted(failing.name(), failing.workload(), failing.waitingReason(), failing.node());
        String fix =
                "Do not relax the PDB, which protects the pods that still serve. Read the events and logs of the failing pod, starting with 'kubectl -n %s describe pod %s'. Fix it and apply the plan again, or go back with 'upshift plan rollback' if it cannot run on the new nodes."
                        .formatted(failing.namespace(), failing.name());
        return finding.about(budget.ref()).saying(summary + cause, fix);
    }

    /** An operator would write its PDB again, and a looser one would put its primary at risk. */
    private String fixFor(DisruptionBudget budget, Pod pod) {
        OperatedPods operated = evidence.operated();
        Operators.Operator operator = operated.operatorOf(pod).orElse(null);
        if (operator == null) {
            return "Fix the PDB's pods that are not Ready, add a replica, or relax the PDB with 'kubectl -n %s edit pdb %s'."
                    .formatted(budget.namespace(), budget.name());
        }
        if (operated.canSwitchOver(pod)) {
            return operator.how() + " If there is none, delete one replica's pod, so that it starts on a new node.";
        }
        boolean isLifted =
                operated.movesOnCordon(pod) || operated.movesOnEviction(pod) || operated.movesWhenHealthy(pod);
        return isLifted ? operator.how() + " Leave the PDB as it is, and read the operator's logs." : operator.fix();
    }

    private Stream<Finding> heldByHook(ScalingGroup group) {
        String region = evidence.snapshot().cluster().region();
        return group.instances().stream()
                .filter(instance -> instance.state() == ScalingGroup.State.HELD)
                .map(instance -> Finding.warning(RuleId.INSTANCE_HELD)
                        .about(ObjectKind.INSTANCE.named(instance.id()))
                        .saying(
                                "Instance %s of node group %s is held by a lifecycle hook while it drains. EKS's own lifecycle hook times out after 30 minutes."
                                        .formatted(instance.id(), group.nodegroup()),
                                "Wait. Completing the lifecycle action stops the drain and terminates the instance's pods, regardless of their PDBs: aws autoscaling complete-lifecycle-action --region %s --auto-scaling-group-name %s --lifecycle-hook-name Terminate-LC-Hook --instance-id %s --lifecycle-action-result CONTINUE"
                                        .formatted(region, group.name(), instance.id())));
    }
}
