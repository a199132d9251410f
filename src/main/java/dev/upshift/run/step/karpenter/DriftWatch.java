package dev.upshift.run.step.karpenter;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.StepId;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.karpenter.DriftStall.Persistence;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Follows Karpenter while it replaces a NodePool's nodes, and ends the wait when waiting cannot help.
 *
 * <p>Karpenter does not begin on a node where a PDB allows no eviction, and a database operator lifts its PDB only once
 * the node is cordoned. So that neither waits for the other, this cordons such nodes, one at a time.
 */
public final class DriftWatch {
    /** A diagnosis reads all pods, so it is not made at every poll. */
    private static final int POLLS_BETWEEN_DIAGNOSES = 6;

    /** A NodePool can be not Ready for a moment, and an event can outlast its cause. */
    private static final int POLLS_TO_CONFIRM = 30;

    /** Karpenter replaces a NodeClaim that fails, and the next one takes a while to fail in the same way. */
    private static final int POLLS_TO_FORGET = 90;

    private final StepContext context;
    private final String nodePool;
    private final KubeVersion to;
    private final RecordedChange cordons;
    private final WaitTimer toDiagnose;
    private final WaitTimer permanent;
    private final WaitTimer doubtful;
    private final WaitTimer toForget;
    private final WaitTimer forOperator;
    private List<String> lastSeen = List.of();
    private String reason = "";
    private boolean hasWarned;

    public DriftWatch(StepContext context, String nodePool, KubeVersion to) {
        this.context = context;
        this.nodePool = nodePool;
        this.to = to;
        cordons = new RecordedChange(
                context.saved().id(),
                new StepId(context.step().id() + "/uncordon"),
                new ControllerChange.UncordonPool(nodePool));
        toDiagnose = context.timerOfPolls(POLLS_BETWEEN_DIAGNOSES);
        permanent = context.timerOfPolls(POLLS_TO_CONFIRM);
        toForget = context.timerOfPolls(POLLS_TO_FORGET);
        doubtful = context.timer(Timeout.SETTLE);
        forOperator = context.timer(Timeout.ROLLOUT);
    }

    /** While there is only waiting to do, the state is Running, and its detail is the reason, if one is known. */
    public StepState observe(List<Node> old) {
        List<String> names = old.stream().map(Node::name).toList();
        if (!names.equals(lastSeen)) {
            lastSeen = names;
            reason = "";
            Stream.of(toDiagnose, permanent, doubtful, forOperator).forEach(WaitTimer::reset);
        }
        NodePool pool =
                toDiagnose.hasRunOut() ? context.live().nodePool(nodePool).orElse(null) : null;
        if (pool == null) {
            return new StepState.Running(reason);
        }
        DriftDiagnosis diagnosis = new DriftDiagnosis(context, pool, to, old);
        if (!hasWarned && !diagnosis.denied().isEmpty()) {
            return new StepState.Due(() -> warnOf(diagnosis.denied()));
        }
        DriftStall stall = diagnosis.stall().orElse(new DriftStall(Persistence.PASSING, ""));
        reason = stall.reason();
        StepState next = judge(stall)
                .or(() ->
                        stall.persistence() == Persistence.PASSING ? signalOperators(old, diagnosis) : Optional.empty())
                .orElse(new StepState.Running(reason));
        if (next instanceof StepState.Running) {
            toDiagnose.reset();
        }
        return next;
    }

    /** The next change that undoes the cordons, until they are undone. */
    public Optional<StepState> uncordoning() {
        return isRecorded()
                ? Optional.of(context.undoing(
                        cordons, () -> Cordons.remove(context, context.live().nodesOfPool(nodePool))))
                : Optional.empty();
    }

    private Optional<StepState> judge(DriftStall stall) {
        if (stall.persistence() != Persistence.PERMANENT) {
            permanent.reset();
        }
        if (stall.persistence() == Persistence.DOUBTFUL) {
            toForget.reset();
        } else if (toForget.hasRunOut()) {
            doubtful.reset();
        }
        boolean hopeless = switch (stall.persistence()) {
            case PERMANENT -> permanent.hasRunOut();
            case DOUBTFUL -> doubtful.hasRunOut();
            case PASSING -> false;
        };
        return hopeless ? Optional.of(giveUp(stall.reason(), stall.findings())) : Optional.empty();
    }

    /** The nodes that operators hold go last, so that a switchover leads to a new node, and happens only once. */
    private Optional<StepState> signalOperators(List<Node> old, DriftDiagnosis diagnosis) {
        Evidence evidence = context.live().evidence();
        List<Node> held = old.stream()
                .filter(node -> evidence.podsOn(node).stream().anyMatch(evidence::awaitsCordon))
                .toList();
        Node cordoned = held.stream()
                .filter(node -> node.label(Node.CORDON_MARK).isPresent())
                .findFirst()
                .orElse(null);
        if (cordoned != null) {
            String message =
                    "No operator moved its pods within %s after node %s was cordoned. A database needs a Ready replica on another node; 'kubectl drain %2$s' can move one there. %3$s"
                            .formatted(forOperator, cordoned.name(), reason);
            return forOperator.hasRunOut() ? Optional.of(giveUp(message.strip(), List.of())) : Optional.empty();
        }
        forOperator.reset();
        return held.size() < old.size() || !diagnosis.isIdle()
                ? Optional.empty()
                : held.stream()
                        .filter(node -> !node.cordoned())
                        .findFirst()
                        .map(node -> new StepState.Due(() -> cordon(node)));
    }

    private void cordon(Node node) {
        if (isRecorded()) {
            context.change(
                    "Cordoning " + node.name() + ", so that operators move their pods off this node.",
                    writers -> writers.kube()
                            .cordon(List.of(node.name()), context.saved().id()));
        } else {
            context.ledger().amend(note -> note.open(cordons));
        }
    }

    private boolean isRecorded() {
        return context.note().find(cordons).isPresent();
    }

    private StepState giveUp(String why, List<Finding> findings) {
        return new StepState.Failed(
                "Karpenter cannot replace %s of NodePool %s. %s".formatted(Words.some(lastSeen), nodePool, why),
                "Fix the cause, then apply the plan again. For details, run 'kubectl describe nodeclaims'"
                        + " and read the Karpenter logs.",
                findings);
    }

    private void warnOf(Set<String> denied) {
        hasWarned = true;
        context.warn(Finding.warning(RuleId.DRIFT_NOT_FOLLOWED)
                .about(NodeSet.karpenterPool(nodePool).ref())
                .saying(
                        "If Karpenter stalls on NodePool " + nodePool + ", this run may not notice before its timeout.",
                        "Grant these permissions: " + String.join(", ", denied) + "."));
    }
}
