package dev.upshift.run.step.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Version;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Upgrades a controller's Helm release and verifies the controller. At the first failure, it rolls the release back.
 */
public final class ControllerHandler extends HelmHandler<ControllerChange.UpgradeController> {
    private final ControllerHealth health = new ControllerHealth(context, action);
    private final WaitTimer toRollBack = context.timer(Timeout.ROLLOUT);
    private @Nullable Problem failure;
    private @Nullable Revision rolledBackTo;

    public ControllerHandler(StepContext context, ControllerChange.UpgradeController action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Predicate<Version> isReached =
                version -> action.to().precedes(version) || (context.hasPassed() && !version.precedes(action.to()));
        boolean done = failure == null
                && !isHelmAtWork()
                && health.running().filter(isReached).isPresent();
        return done ? StepState.DONE : whenAtRest(action.release(), this::atRest);
    }

    private StepState atRest(ReleaseHistory history) {
        if (failure == null && complaint().isPresent()) {
            return fail(history, "Helm reported: " + complaint().get(), List.of());
        }
        if (failure != null) {
            return rollBack(history, failure);
        }
        Revision latest = history.latest().orElse(null);
        if (latest == null || history.deployed().isEmpty()) {
            return new StepState.Failed(
                    action.release() + " has no deployed revision any more.", "Install it again, then plan again.");
        }
        if (latest.state() == Revision.State.DEPLOYED && latest.isOursOf(action.chart())) {
            return health.judge((why, findings) -> fail(history, why, findings));
        }
        boolean byOthers = latest.state() == Revision.State.DEPLOYED
                && health.running()
                        .filter(version -> !version.precedes(action.to()))
                        .isPresent();
        return byOthers ? StepState.DONE : new StepState.ToDo(() -> upgrade(history));
    }

    private void upgrade(ReleaseHistory history) {
        requireNotOfTerraform(action.name());
        ObjectNode values = valuesOf(history);
        if (context.backUp(() -> Backup.ofRelease(context, List.of(), values))) {
            return;
        }
        for (String path : action.dropsValues()) {
            int last = path.lastIndexOf('.');
            if (values.at("/" + path.substring(0, last).replace('.', '/')) instanceof ObjectNode image) {
                image.remove(path.substring(last + 1));
            }
        }
        List<String> integers = requireReproducible(history, action.chart());
        health.begin();
        start(
                "Upgrading " + action.release() + " to chart " + action.chart().version() + ".",
                writers -> writers.helm().upgrade(history, action.chart(), values, integers));
    }

    private StepState fail(ReleaseHistory history, String why, List<Finding> findings) {
        failure = new Problem(
                Reason.STEP_FAILED,
                "Upgrading " + action.name() + " to " + action.to() + " failed. " + why,
                "Fix the cause, then apply the plan again to retry the upgrade.",
                findings);
        return rollBack(history, failure);
    }

    private StepState rollBack(ReleaseHistory history, Problem cause) {
        if (rolledBackTo == null) {
            Revision earlier = history.before(action.chart()).orElse(null);
            if (history.latest()
                    .filter(revision -> revision.isOursOf(action.chart()))
                    .isEmpty()) {
                return failed(cause, "The Helm release is unchanged.");
            }
            return earlier == null
                    ? failed(cause, "Helm has no earlier revision to roll back to.")
                    : new StepState.Due(() -> {
                        start(
                                "Rolling " + action.release() + " back to revision " + earlier.number() + ".",
                                writers -> writers.helm().rollBack(history, earlier));
                        rolledBackTo = earlier;
                    });
        }
        if (complaint().isPresent()) {
            return failed(
                    cause,
                    "Rolling back to revision " + rolledBackTo.number() + " failed too: "
                            + complaint().get());
        }
        Optional<String> unfinished = health.unfinishedRollout();
        if (unfinished.isPresent() && !toRollBack.hasRunOut()) {
            return new StepState.Running(action.workload() + " is rolling back. " + unfinished.get());
        }
        return failed(
                cause,
                "Helm has rolled it back to chart " + rolledBackTo.chartVersion() + ". The new CRDs remain installed."
                        + unfinished.map(" "::concat).orElse(""));
    }

    private static StepState failed(Problem cause, String outcome) {
        String message = cause.message() + (cause.message().endsWith(".") ? " " : ". ") + outcome;
        return new StepState.Failed(new Problem(cause.reason(), message, cause.fix(), cause.findings()));
    }
}
