package dev.upshift.run.step.api;

import dev.upshift.model.Words;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import java.util.List;
import java.util.stream.Stream;

/** Adds and removes Upshift's PreferNoSchedule taint, which steers moving pods away from a node. */
public final class Taints {
    /** Each node takes two requests, and the lock is renewed between batches. */
    private static final int BATCH = 50;

    private Taints() {}

    /** Done once all these nodes have the taint. */
    public static StepState add(StepContext context, Stream<Node> nodes) {
        return set(context, nodes, true);
    }

    /** Done once no node has the taint. */
    public static StepState removeAll(StepContext context) {
        return set(context, context.live().nodes().stream(), false);
    }

    private static StepState set(StepContext context, Stream<Node> nodes, boolean present) {
        List<String> names = nodes.filter(node -> isTainted(node) != present)
                .limit(BATCH)
                .map(Node::name)
                .toList();
        return names.isEmpty()
                ? StepState.DONE
                : context.toDo(
                        (present ? "Tainting " : "Removing the taint from ") + Words.some(names) + ".",
                        writers -> writers.kube().setTaint(names, Taint.NOT_CANARY, present));
    }

    private static boolean isTainted(Node node) {
        return node.taints().stream().anyMatch(taint -> taint.key().equals(Taint.NOT_CANARY.key()));
    }
}
