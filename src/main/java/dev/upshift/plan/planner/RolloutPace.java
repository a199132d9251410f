package dev.upshift.plan.planner;

import dev.upshift.model.kube.Amount;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Move;

/** Changes a Deployment's maxUnavailable and maxSurge while its pods are moved. */
final class RolloutPace {
    static final Workload.Pace DOWN_FIRST = new Workload.Pace(new Amount(1, false), new Amount(0, false));

    private RolloutPace() {}

    static Interlude paced(String name, Workload workload, Workload.Pace pace) {
        return new Interlude(
                new Task(
                        name + "/set-pace",
                        new Move.SetPace(workload.ref(), pace),
                        Estimates.PATCH,
                        pace.equals(DOWN_FIRST)
                                ? "Its volume must be free before a new pod can start."
                                : "Each new pod is to be Ready before an old one goes."),
                new Task(
                        name + "/restore-pace",
                        new Move.SetPace(workload.ref(), workload.pace()),
                        Estimates.PATCH,
                        "Puts back the Deployment's own rollout strategy."));
    }
}
