package dev.upshift.plan.planner.draft;

import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.MigrationAction;

/** Changes a Deployment's maxUnavailable and maxSurge while its pods are moved. */
public final class RolloutPace {
    public static final Workload.Pace DOWN_FIRST =
            new Workload.Pace(new IntOrPercent(1, false), new IntOrPercent(0, false));

    private RolloutPace() {}

    public static TemporaryChangeDraft temporarily(String name, Workload workload, Workload.Pace pace) {
        return Task.of(name + "/set-pace", new MigrationAction.SetPace(workload.ref(), pace), Estimates.PATCH)
                .because(
                        pace.equals(DOWN_FIRST)
                                ? "Its volume must be free before a new pod can start."
                                : "Each new pod must be Ready before an old one is terminated.")
                .undoneBy(name + "/restore-pace", new MigrationAction.SetPace(workload.ref(), workload.pace()))
                .because("Restores the Deployment's original rollout strategy.");
    }
}
