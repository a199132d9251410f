package dev.upshift.run.step.karpenter;

import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import dev.upshift.run.step.api.AbstractHandler;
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
public final class NodePoolEmptyHandler extends AbstractHandler {
    private final ControllerChange.SetPoolEmpty action;
    private final WaitTimer timer;
    private final Set<String> drained = new HashSet<>();
    private final Set<String> deleted = new HashSet<>();

    public NodePoolEmptyHandler(StepContext context, Step step, ControllerChange.SetPoolEmpty action) {
        super(context, step);
        this.action = action;
        timer = context.timer(Timeout.ROLLOUT);
    }

    @Override
    public StepState observe() {
        NodePool pool = context.live().nodePool(action.nodePool()).orElse(null);
        if (pool == null) {
            return StepState.DONE;
        }
        List<Node> nodes = context.live().nodesOfPool(pool.name());
        boolean opens = context.saved().plan().openedBy(step).isPresent();
        return opens ? empty(pool, nodes) : restore(pool, nodes);
    }

    private StepState empty(NodePool pool, List<Node> nodes) {
        if ((pool.replicas() == null) != (action.replicas() == null)) {
            return new StepState.Failed(
                    "The plan does not match " + pool.ref() + ", which is "
                            + (pool.replicas() == null ? "dynamic." : "static."),
                    "Apply the plan with --abandon, then plan again.");
        }
        if (!pool.launchesNothing() && pool.replicas() != null) {
            return toDo(
                    "Scaling " + pool.ref() + " to 0 replicas.",
                    () -> context.controllers().setReplicas(pool.name(), 0));
        }
        if (!pool.launchesNothing()) {
            return toDo(
                    "Setting the CPU limit of " + pool.ref() + " to 0.",
                    () -> context.controllers()
                            .setCpuLimit(
                                    pool.name(), Json.MAPPER.getNodeFactory().stringNode("0")));
        }
        List<String> open = namesOf(nodes, node -> !node.cordoned());
        if (!open.isEmpty()) {
            return toDo(
                    "Cordoning " + Words.some(open) + ".",
                    () -> context.ports().kube().cordon(open, context.saved().id()));
        }
        // Karpenter's own drain would wait for PDBs and do-not-disrupt annotations. Pods are deleted only once, because
        // a pod that tolerates the cordon comes back.
        List<Pod> tenants = context.live().tenantsOf(nodes);
        List<Pod> running = tenants.stream()
                .filter(pod -> pod.isActive() && !drained.contains(pod.node()))
                .toList();
        if (!running.isEmpty()) {
            return toDo("Deleting " + PodMessages.names(running) + ".", () -> {
                context.ports().kube().deletePods(running.stream().map(Pod::ref).toList());
                drained.addAll(namesOf(nodes, node -> true));
            });
        }
        List<String> left = namesOf(nodes, node -> !deleted.contains(node.name()));
        if (!left.isEmpty() && tenants.stream().noneMatch(Pod::terminating)) {
            return toDo("Deleting " + Words.some(left) + ".", () -> {
                context.controllers().deleteNodes(left);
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
            return toDo(
                    "Scaling " + pool.ref() + " back to " + replicas + " replicas.",
                    () -> context.controllers().setReplicas(pool.name(), replicas));
        }
        if (isStoppedByUs && !pool.with(pool.budgets(), action.cpuLimit()).launchesNothing()) {
            return toDo(
                    "Restoring the CPU limit of " + pool.ref() + ".",
                    () -> context.controllers().setCpuLimit(pool.name(), action.cpuLimit()));
        }
        List<String> marked =
                namesOf(nodes, node -> node.label(Node.CORDON_MARK).isPresent());
        return marked.isEmpty()
                ? StepState.DONE
                : toDo(
                        "Uncordoning " + Words.some(marked) + ".",
                        () -> context.ports().kube().uncordon(marked));
    }

    private static List<String> namesOf(List<Node> nodes, Predicate<Node> which) {
        return nodes.stream().filter(which).map(Node::name).toList();
    }
}
