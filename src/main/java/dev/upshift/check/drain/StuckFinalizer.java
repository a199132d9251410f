package dev.upshift.check.drain;

import static java.util.stream.Collectors.toSet;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PodSpec;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A drain waits until a pod is gone, and a pod with a finalizer stays until something removes that. */
@AutoService(Explained.class)
public final class StuckFinalizer implements Rule {
    private static final String ID = "pod-held-by-finalizer";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(
                Subject.DRAINING.rule(
                        ID,
                        "The pod has been deleted and its containers have stopped, but a finalizer keeps it in the Terminating state. A drain can wait for it until it times out.",
                        "Make sure that the controller that owns the finalizer is running. If the controller was removed permanently, remove the finalizer."));
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        Set<String> nodes =
                evidence.nodesOf(roll.nodes()).stream().map(Node::name).collect(toSet());
        return Evictees.judge(
                evidence.terminatingPods().stream()
                        .filter(pod -> roll.evicts()
                                && pod.spec().has(PodSpec.Mark.HELD_BY_FINALIZER)
                                && !pod.staysWithNode()
                                && nodes.contains(pod.node())),
                (owner, pods) -> Finding.warning(ID)
                        .about(owner)
                        .saying(
                                "%s is stuck terminating on %s, held by a finalizer."
                                        .formatted(Evictees.describe(owner, pods), roll.nodes()),
                                "Make sure that the controller that owns the finalizer is running. If the controller was removed permanently, remove the finalizer."));
    }
}
