package dev.upshift.check.doctor;

import dev.upshift.catalog.Operators;
import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.ScalingGroup;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.snapshot.Symptoms;
import dev.upshift.plan.Origin;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.Placement;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Diagnoses what blocks the drain of a node. */
record EvictionTrouble(Symptoms symptoms, Evidence evidence) {
    private static final String RULE = "eviction-blocked";

    Stream<Finding> findings() {
        return Stream.concat(
                evidence.snapshot().eks().nodegroups().stream().flatMap(this::ofRoll),
                symptoms.scalingGroups().stream().flatMap(this::heldByHook));
    }

    /** EKS names the node, not the pod. During an update it names nothing, so the cordoned nodes are used instead. */
    private Stream<Finding> ofRoll(Nodegroup group) {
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
                .flatMap(node -> Stream.concat(evidence.podsOn(node).stream(), heldByFinalizers(node)))
                .filter(pod -> !pod.staysWithNode())
                .flatMap(pod -> holder(pod, severity).stream())
                .toList();
        return culprits.isEmpty()
                ? error.stream()
                        .map(issue -> Finding.warning(RULE)
                                .about(group.ref())
                                .saying(
                                        "The last update of node group " + group.name()
                                                + " could not evict a pod, but nothing blocks eviction now. EKS said: "
                                                + issue.message(),
                                        "Apply the plan again."))
                : culprits.stream();
    }

    private Stream<Pod> heldByFinalizers(Node node) {
        return evidence.terminatingPods().stream()
                .filter(pod -> pod.spec().has(PodSpec.Mark.HELD_BY_FINALIZER)
                        && node.name().equals(pod.node()));
    }

    private Optional<Finding> holder(Pod pod, Severity severity) {
        List<DisruptionBudget> budgets = evidence.budgetsOf(pod);
        String stuck = pod.ref() + " cannot be evicted from node " + pod.node();
        if (pod.terminating()) {
            return Optional.of(
                    Finding.of(RULE, severity)
                            .about(pod.workload())
                            .saying(
                                    stuck + ": a finalizer blocks its deletion.",
                                    "Make sure that the controller that owns the finalizer is running, or remove the finalizer. Then apply the plan again."));
        }
        if (budgets.size() > 1) {
            return Optional.of(Finding.of(RULE, severity)
                    .about(pod.controllerOrSelf())
                    .saying(
                            stuck + ": it is covered by several PDBs ("
                                    + Words.some(budgets.stream()
                                            .map(DisruptionBudget::name)
                                            .toList()) + ").",
                            "Narrow their selectors, which 'kubectl -n " + pod.namespace()
                                    + " get pdb -o wide' shows. Then apply the plan again."));
        }
        if (budgets.size() == 1 && budgets.get(0).disruptionsAllowed() == 0) {
            DisruptionBudget budget = budgets.get(0);
            return Optional.of(Finding.of(RULE, severity)
                    .about(budget.ref())
                    .saying(
                            "%s: %s allows no eviction, with %d of %d pods healthy."
                                    .formatted(stuck, budget.ref(), budget.currentHealthy(), budget.expectedPods()),
                            fixFor(budget, pod) + " Then apply the plan again."));
        }
        return Optional.of(pod)
                .filter(unused -> pod.controller() != null && Placement.toleratesCordon(pod.spec()))
                .map(unused -> Finding.of(RULE, severity)
                        .about(pod.controllerOrSelf())
                        .saying(
                                stuck + ": it tolerates the taint of a cordoned node, so it is scheduled there again.",
                                "Remove the tolerations that it does not need. Then apply the plan again."));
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
        return group.instances().stream()
                .filter(instance -> instance.state() == ScalingGroup.State.HELD)
                .map(instance -> Finding.warning("instance-held")
                        .about(ObjectRef.of("Instance", instance.id()))
                        .saying(
                                "Instance %s of node group %s is held by a lifecycle hook while it drains. EKS's own lifecycle hook times out after 30 minutes."
                                        .formatted(instance.id(), group.nodegroup()),
                                "Wait. Completing the lifecycle action stops the drain and terminates the instance's pods, regardless of their PDBs: aws autoscaling complete-lifecycle-action --region %s --auto-scaling-group-name %s --lifecycle-hook-name Terminate-LC-Hook --instance-id %s --lifecycle-action-result CONTINUE"
                                        .formatted(
                                                Origin.regionOf(evidence.snapshot()
                                                        .cluster()
                                                        .arn()),
                                                group.name(),
                                                instance.id())));
    }
}
