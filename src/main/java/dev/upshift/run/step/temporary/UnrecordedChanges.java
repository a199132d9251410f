package dev.upshift.run.step.temporary;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.plan.TemporaryAction;
import dev.upshift.plan.TemporaryChange;
import dev.upshift.run.lock.RecordedChange;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.RunContext;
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
public record UnrecordedChanges(RunContext run, TemporaryChangeHandlers planned, Function<Step, Handler> handlers) {
    /** Oldest first. */
    public List<RecordedChange> find(boolean abandoning) {
        // If the outage has not begun, a node group at zero was scaled down by the user.
        List<TemporaryChange> shown = plan().brackets().stream()
                .filter(change -> isShown(change) && (abandoning || !isSizes(change) || hasOutageBegun()))
                .sorted(Comparator.comparing(change -> plan().steps().indexOf(planned.stepOf(change.open()))))
                .toList();
        List<RecordedChange> found = new ArrayList<>();
        for (TemporaryChange change : shown) {
            RecordedChange record = planned.recordOf(change);
            // Each stage may make the same change, and the one that is unfinished made it last.
            boolean hasLater = shown.stream()
                    .dropWhile(other -> !other.equals(change))
                    .skip(1)
                    .anyMatch(other -> isRepeatOf(record, planned.recordOf(other)));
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
        TemporaryAction made = planned.actionOf(change.open());
        TemporaryAction restore = planned.actionOf(change.close());
        if (made instanceof Action.ScaleNodegroup scale) {
            return showsSizes(scale);
        }
        PresentValues present = new PresentValues(run.of(planned.stepOf(change.close())));
        return present.restoreFor(made, restore)
                .map(found -> found.equals(made) && !found.equals(restore))
                .orElseGet(() -> handlers.apply(planned.stepOf(change.close())) instanceof ClosingHandler closing
                        && closing.change().observe() instanceof StepState.ToDo
                        && !present.isEdited(made, restore));
    }

    private boolean showsSizes(Action.ScaleNodegroup made) {
        Nodegroup.Scaling now = run.ports()
                .eks()
                .nodegroup(made.nodegroup())
                .map(Nodegroup::scaling)
                .orElse(null);
        List<TemporaryChange> ofGroup = plan().brackets().stream()
                .filter(change -> planned.stepOf(change.open()).action() instanceof Action.ScaleNodegroup scale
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
                || run.live().nodes().stream()
                        .anyMatch(node -> node.isIn(made.nodegroup())
                                && node.label(Node.CORDON_MARK)
                                        .filter(run.saved().id()::equals)
                                        .isPresent());
    }

    /** The outage has begun if at most one managed node, the test node, is schedulable. */
    private boolean hasOutageBegun() {
        return run.live().nodes().stream()
                        .filter(node -> node.compute() == Compute.MANAGED && !node.cordoned())
                        .count()
                <= 1;
    }

    private boolean isStageUnfinished(TemporaryChange change) {
        return plan().stepsOf(planned.stepOf(change.open()).stage()).stream()
                .anyMatch(step -> step.action().aim().isPresent()
                        && !(handlers.apply(step).observe() instanceof StepState.Done));
    }

    private boolean isSizes(TemporaryChange change) {
        return planned.stepOf(change.open()).action() instanceof Action.ScaleNodegroup;
    }

    private Nodegroup.Scaling sizesAt(StepId id) {
        return ((Action.ScaleNodegroup) planned.stepOf(id).action()).to();
    }

    private Plan plan() {
        return run.saved().plan();
    }
}
