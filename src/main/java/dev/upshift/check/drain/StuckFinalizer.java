package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Pod;
import java.util.stream.Stream;

/** A drain waits until a pod is gone, and a pod with a finalizer stays until something removes that. */
@AutoService(Explained.class)
public final class StuckFinalizer extends Rule {
    private static final String FIX =
            "Make sure that the controller that owns the finalizer is running. If the controller was removed permanently, remove the finalizer.";

    public StuckFinalizer() {
        super(Subject.DRAINING.rule(
                RuleId.POD_HELD_BY_FINALIZER,
                "The pod has been deleted and its containers have stopped, but a finalizer keeps it in the Terminating state. A drain can wait for it until it times out.",
                FIX));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        Stream<Pod> stuck = evidence.nodesOf(update.nodes()).stream()
                .flatMap(evidence::heldByFinalizers)
                .filter(pod -> update.evicts() && !pod.staysWithNode());
        return Evictees.of(stuck)
                .map(pods -> pods.finding(
                        RuleId.POD_HELD_BY_FINALIZER,
                        Severity.WARNING,
                        "%s is stuck terminating on %s, held by a finalizer.".formatted(pods, update.nodes()),
                        FIX));
    }
}
