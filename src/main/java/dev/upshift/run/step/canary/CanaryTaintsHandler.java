package dev.upshift.run.step.canary;

import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.Taints;
import java.util.Collection;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Taints the nodes that compete with a canary for the moving pods, or removes those taints. */
public final class CanaryTaintsHandler extends ActionHandler<CanaryAction.SetCanaryTaints> {
    public CanaryTaintsHandler(StepContext context, CanaryAction.SetCanaryTaints action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        return action.present() ? Taints.add(context, competitors()) : Taints.removeAll(context);
    }

    private Stream<Node> competitors() {
        Placement placement = new Placement(context.kube().claims());
        Collection<Pod> moving = context
                .live()
                .podsToDrainFrom(context.live().nodesOf(new DrainTarget.ChosenForCanary(action.nodegroup())))
                .stream()
                .collect(Collectors.toMap(Pod::workload, pod -> pod, (one, other) -> one))
                .values();
        return context.live().nodes().stream()
                .filter(node -> !node.cordoned() && !node.isIn(action.canary()) && node.compute() != Compute.FARGATE)
                .filter(node -> node.isIn(action.nodegroup())
                        || moving.stream()
                                .anyMatch(pod -> placement.suits(Placement.Host.of(node, Stream.empty()), pod)));
    }
}
