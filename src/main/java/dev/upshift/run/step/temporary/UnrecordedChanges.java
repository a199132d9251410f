package dev.upshift.run.step.temporary;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * Compares a cluster with a plan's temporary changes. This is the last resort, for when neither the Lease nor a copy of
 * its state says which of them were made. The changes that it finds are restored to the values from planning time.
 */
public record UnrecordedChanges(
        StepContext context, TemporaryChangeHandlers brackets, Function<Step, Handler> handlers) {
    /** Oldest first. */
    public List<RecordedChange> find(boolean abandoning) {
        // If the outage has not begun, a node group at zero was scaled down by the user.
        List<TemporaryChange> shown = plan().brackets().stream()
                .filter(change -> isShown(change) && (abandoning || !isSizes(change) || hasOutageBegun()))
                .sorted(Comparator.comparing(change -> plan().steps().indexOf(stepOf(change.open()))))
                .toList();
        List<RecordedChange> found = new ArrayList<>();
        for (TemporaryChange change : shown) {
            RecordedChange record = brackets.recordOf(change);
            // Each stage may make the same change, and the one that is unfinished made it last.
            boolean hasLater = shown.stream()
                    .dropWhile(other -> !other.equals(change))
                    .skip(1)
                    .anyMatch(other -> isRepeatOf(record, brackets.recordOf(other)));
            if (found.stream().noneMatch(other -> isRepeatOf(other, record))
                    && (!hasLater || isStageUnfinished(change))) {
                found.add(record);
            }
        }
        return found;
    }

    private static boolean isRepeatOf(RecordedChange earlier, RecordedChange later) {
        return earlier.overlaps(later)
                && (!(earlier.restore() instanceof Action.ScaleNodegroup)
                        || Objects.equals(earlier.made(), later.made()));
    }

    private boolean isShown(TemporaryChange change) {
        Action made = stepOf(change.open()).action();
        Step close = stepOf(change.close());
        if (made instanceof Action.ScaleNodegroup scale) {
            return showsSizes(scale);
        }
        PresentValues present = new PresentValues(context);
        return present.restoreFor(made, close.action())
                .map(found -> found.equals(made) && !found.equals(close.action()))
                .orElseGet(() -> handlers.apply(close) instanceof ClosingHandler closing
                        && closing.change().observe() instanceof StepState.ToDo
                        && !present.isEdited(made, close.action()));
    }

    private boolean showsSizes(Action.ScaleNodegroup made) {
        Nodegroup.Scaling now = context.eks()
                .nodegroup(made.nodegroup())
                .map(Nodegroup::scaling)
                .orElse(null);
        List<TemporaryChange> ofGroup = plan().brackets().stream()
                .filter(change -> stepOf(change.open()).action() instanceof Action.ScaleNodegroup scale
                        && scale.nodegroup().equals(made.nodegroup()))
                .toList();
        boolean isTemporary =
                ofGroup.stream().anyMatch(change -> sizesAt(change.open()).equals(now))
                        && ofGroup.stream()
                                .noneMatch(change -> sizesAt(change.open()).desired() == 0
                                        && sizesAt(change.close()).equals(now));
        if (!made.empties()) {
            return isTemporary && made.to().equals(now);
        }
        return isTemporary
                || context.live().nodes().stream()
                        .anyMatch(node -> node.isIn(made.nodegroup())
                                && node.label(Node.CORDON_MARK)
                                        .filter(context.saved().id()::equals)
                                        .isPresent());
    }

    /** The outage has begun if at most one managed node, the test node, is schedulable. */
    private boolean hasOutageBegun() {
        return context.live().nodes().stream()
                        .filter(node -> node.compute() == Compute.MANAGED && !node.cordoned())
                        .count()
                <= 1;
    }

    private boolean isStageUnfinished(TemporaryChange change) {
        return plan().stepsOf(stepOf(change.open()).stage()).stream()
                .anyMatch(step -> step.action().aim().isPresent()
                        && !(handlers.apply(step).observe() instanceof StepState.Done));
    }

    private boolean isSizes(TemporaryChange change) {
        return stepOf(change.open()).action() instanceof Action.ScaleNodegroup;
    }

    private Nodegroup.Scaling sizesAt(StepId id) {
        return ((Action.ScaleNodegroup) stepOf(id).action()).to();
    }

    private Step stepOf(StepId id) {
        return plan().step(id).orElseThrow();
    }

    private Plan plan() {
        return context.saved().plan();
    }
}
