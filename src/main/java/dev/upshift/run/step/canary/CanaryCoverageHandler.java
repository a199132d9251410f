package dev.upshift.run.step.canary;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Words;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.CanaryAction;
import dev.upshift.policy.scheduling.CanaryPlacement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Reports which workloads a canary exercises, and fails it if no application is among them although one could move. */
public final class CanaryCoverageHandler extends ActionHandler<CanaryAction.ConfirmCanary> {
    public CanaryCoverageHandler(StepContext context, CanaryAction.ConfirmCanary action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.hasPassed()) {
            return StepState.DONE;
        }

        SortedSet<ObjectRef> exercised = workloadsOn(action.canary());
        SortedSet<ObjectRef> untested = workloadsOn(action.nodegroup());
        untested.removeAll(exercised);
        List<ObjectRef> applications = action.expected().stream()
                .filter(CanaryPlacement::isApplication)
                .toList();
        if (applications.isEmpty()
                ? !exercised.isEmpty()
                : exercised.stream().anyMatch(CanaryPlacement::isApplication)) {
            return new StepState.Due(() -> report(exercised, untested));
        }

        boolean couldHaveMoved =
                !context.live().nodesOfGroup(action.nodegroup()).isEmpty()
                        && context.live().pods().stream()
                                .anyMatch(pod -> pod.isServing() && applications.contains(pod.controllerOrSelf()));
        List<Finding> unproven = context.inspection()
                .withIgnores(
                        List.of(Finding.of(RuleId.CANARY_UNPROVEN, couldHaveMoved ? Severity.BLOCKER : Severity.WARNING)
                                .about(NodeSet.nodegroup(action.nodegroup()).ref())
                                .saying(
                                        "No application pod runs on " + action.canary()
                                                + ", so the canary shows only that the new nodes join the cluster.",
                                        "Check the pods' affinities and tolerations, or use a larger canary.")));
        return unproven.stream().anyMatch(Finding::blocks)
                ? new StepState.Failed(
                        "The scheduler placed no application pod on the canary.",
                        "Fix the cause, then apply the plan again.",
                        unproven)
                : context.passing(unproven);
    }

    /** Both lists are complete, because this is the only record of what the canary has proved. */
    private void report(Set<ObjectRef> exercised, Set<ObjectRef> untested) {
        String all = Words.count(exercised.size() + untested.size(), "workload");
        String coverage = "The canary of node group %s exercises %d of %s: %s."
                .formatted(action.nodegroup(), exercised.size(), all, Words.list(exercised));
        context.ledger().report(context.step(), coverage);
        Finding gap = Finding.warning(RuleId.CANARY_COVERAGE)
                .about(NodeSet.nodegroup(action.nodegroup()).ref())
                .keyedBy(context.step().id().text())
                .saying(
                        "The canary of node group " + action.nodegroup() + " does not exercise " + Words.list(untested)
                                + ".",
                        "To exercise more workloads next time, use a larger canary.");
        context.pass(untested.isEmpty() ? List.of() : List.of(gap));
    }

    private SortedSet<ObjectRef> workloadsOn(String nodegroup) {
        return context.live().podsToDrainFrom(context.live().nodesOfGroup(nodegroup)).stream()
                .filter(pod -> pod.isActive() && !context.catalog().operators().runsToCompletion(pod))
                .map(Pod::workload)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
