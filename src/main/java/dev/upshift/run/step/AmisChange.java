package dev.upshift.run.step;

import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import java.time.Duration;

/** Points an EC2NodeClass at older AMIs for a rollback, or gives it its alias back. */
final class AmisChange extends Decider {
    /** Karpenter reads the cluster's version every five minutes. Until then the alias would find the newer AMIs. */
    private static final Duration UNTIL_KARPENTER_KNOWS = Duration.ofMinutes(6);

    private final ControllerChange.SetAmis action;
    private final Patience patience;

    AmisChange(Workbench bench, Step step, ControllerChange.SetAmis action) {
        super(bench, step);
        this.action = action;
        patience = bench.patience(UNTIL_KARPENTER_KNOWS);
    }

    @Override
    public StepState observe() {
        if (bench.controllers().nodeClasses().stream()
                .noneMatch(found ->
                        found.name().equals(action.nodeClass()) && !found.amis().equals(action.to()))) {
            return StepState.DONE;
        }
        if (action.to().alias().isPresent()
                && bench.eks().cluster().version().equals(bench.saved().plan().to())
                && !patience.hasRunOut()) {
            return new StepState.Running("Giving Karpenter " + patience + " to see the control plane's version.");
        }
        return toDo(
                "Setting " + action.subject() + ".",
                () -> bench.controllers().setAmis(action.nodeClass(), action.to()));
    }
}
