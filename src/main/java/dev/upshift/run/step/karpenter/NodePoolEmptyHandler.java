package dev.upshift.run.step.karpenter;

import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.store.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Scales a NodePool down to no nodes, or lets it launch nodes again. */
public final class NodePoolEmptyHandler extends ActionHandler<ControllerChange.SetPoolEmpty> {
    private final WaitTimer timer = context.timer(Timeout.ROLLOUT);
    private final Set<String> drained = new HashSet<>();
    private final Set<String> deleted = new HashSet<>();

    public NodePoolEmptyHandler(StepContext context, ControllerChange.SetPoolEmpty action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        NodePool pool = context.live().nodePool(action.nodePool()).orElse(null);
        if (pool == null) {
            return StepState.DONE;
        }
        List<Node> nodes = context.live().nodesOfPool(pool.name());
        return context.opensTemporaryChange() ? empty(pool, nodes) : restore(pool, nodes);
    }

    private StepState empty(NodePool pool, List<Node> nodes) {
        if ((pool.replicas() == null) != (action.replicas() == null)) {
            return new StepState.Failed(
                    "The plan does not match " + pool.ref() + ", which is "
                            + (pool.replicas() == null ? "dynamic." : "static."),
                    "Apply the plan with --abandon, then plan again.");
        }
        if (!pool.launchesNothing() && pool.replicas() != null) {
            return context.toDo(
                    "Scaling " + pool.ref() + " to 0 replicas.",
                    writers -> writers.karpenter().setReplicas(pool.name(), 0));
        }
        if (!pool.launchesNothing()) {
            return context.toDo(
                    "Setting the CPU limit of " + pool.ref() + " to 0.",
                    writers -> writers.karpenter()
                            .setCpuLimit(
                                    pool.name(), Json.MAPPER.getNodeFactory().stringNode("0")));
        }
        if (Cordons.add(context, nodes) instanceof StepState.ToDo cordon) {
            return cordon;
        }
        // Karpenter's own drain would wait for PDBs and do-not-disrupt annotations. Pods are deleted only once, because
        // a pod that tolerates the cordon comes back.
        List<Pod> pods = context.live().podsToDrainFrom(nodes);
        List<Pod> running = pods.stream()
                .filter(pod -> pod.isActive() && !drained.contains(pod.node()))
                .toList();
        if (!running.isEmpty()) {
            return context.toDo("Deleting " + PodMessages.names(running) + ".", writers -> {
                writers.kube().deletePods(running.stream().map(Pod::ref).toList());
                drained.addAll(namesOf(nodes, node -> true));
            });
        }
        List<String> left = namesOf(nodes, node -> !deleted.contains(node.name()));
        if (!left.isEmpty() && pods.stream().noneMatch(Pod::terminating)) {
            return context.toDo("Deleting " + Words.some(left) + ".", writers -> {
                writers.kube().deleteNodes(left);
                deleted.addAll(left);
            });
        }
        return nodes.isEmpty() ? StepState.DONE : waitingFor(nodes);
    }

    private StepState waitingFor(List<Node> nodes) {
        String names = Words.some(namesOf(nodes, node -> true));
        return timer.hasRunOut()
                ? new StepState.Failed(
                        "After " + timer + ", Karpenter has not terminated " + names + ".",
                        "Check that Karpenter is running, and read its logs. Then apply the plan again.")
                : new StepState.Running("Waiting for " + names + " to terminate.");
    }

    private StepState restore(NodePool pool, List<Node> nodes) {
        Integer replicas = action.replicas();
        // An action that empties the pool restores one that its user had stopped.
        boolean isStoppedByUs = pool.launchesNothing() && !action.empty();
        if (isStoppedByUs && replicas != null && replicas > 0) {
            return context.toDo(
                    "Scaling " + pool.ref() + " back to " + replicas + " replicas.",
                    writers -> writers.karpenter().setReplicas(pool.name(), replicas));
        }
        if (isStoppedByUs && !pool.with(pool.budgets(), action.cpuLimit()).launchesNothing()) {
            return context.toDo(
                    "Restoring the CPU limit of " + pool.ref() + ".",
                    writers -> writers.karpenter().setCpuLimit(pool.name(), action.cpuLimit()));
        }
        return Cordons.remove(context, nodes);
    }

    private static List<String> namesOf(List<Node> nodes, Predicate<Node> which) {
        return nodes.stream().filter(which).map(Node::name).toList();
    }
}
