package dev.upshift.run.step.canary;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Taint;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.policy.scheduling.Placement;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Taints the nodes that compete with a canary for the moving pods, or removes those taints. */
public final class CanaryTaintsHandler extends ActionHandler<CanaryAction.SetCanaryTaints> {
    /** Each node takes two requests, and the lock is renewed between batches. */
    private static final int BATCH = 50;

    public CanaryTaintsHandler(StepContext context, CanaryAction.SetCanaryTaints action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        List<String> names = (action.present()
                        ? competitors().filter(node -> !isTainted(node))
                        : context.live().nodes().stream().filter(CanaryTaintsHandler::isTainted))
                .limit(BATCH)
                .map(Node::name)
                .toList();
        return names.isEmpty()
                ? StepState.DONE
                : context.toDo(
                        (action.present() ? "Tainting " : "Removing the taint from ") + Words.some(names) + ".",
                        writers -> writers.kube().setTaint(names, Taint.NOT_CANARY, action.present()));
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

    private static boolean isTainted(Node node) {
        return node.taints().stream().anyMatch(taint -> taint.key().equals(Taint.NOT_CANARY.key()));
    }
}
