package dev.upshift.run;

import dev.upshift.check.rules.Gates;
import dev.upshift.model.Finding;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Inventory;
import dev.upshift.observe.UpdateHistory;
import dev.upshift.plan.Step;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.run.journal.Event;
import dev.upshift.run.lock.Note;
import dev.upshift.run.lock.PlanInHand;
import dev.upshift.run.step.StepState;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Applies a plan. Progress comes from the plan and the world, so a run that is killed at any instant is resumed by
 * another, anywhere, with nothing but the plan.
 */
public final class Executor {
    /** Enough for a blip. At the start, an endpoint that stays silent is more likely wrong than away. */
    private static final int TRIES_AT_START = 2;

    private final Run run;
    private final RunOptions options;

    public Executor(Run run, RunOptions options) {
        PlanValidator.requireValid(run.plan());
        this.run = run;
        this.options = options;
    }

    /** Only reads, and refuses whatever {@link #apply} would refuse before its first step. */
    public Preview preview(boolean askGates) {
        Session session = new Session(run, options, event -> {});
        Route route = new Route(session);
        route.until();
        for (int tries = 1; ; tries++) {
            try {
                return preview(session, route, askGates);
            } catch (UpshiftException e) {
                boolean worthWaiting = Outage.mayPass(e) && (tries < TRIES_AT_START || isControlPlaneUpdating());
                if (!worthWaiting) {
                    throw e;
                }
                session.pause();
            }
        }
    }

    /** @param stopRequested once true, nothing new is started */
    public Outcome apply(Consumer<Event> listener, BooleanSupplier stopRequested) {
        return new Application(new Session(run, options, listener), stopRequested).run();
    }

    private Preview preview(Session session, Route route, boolean askGates) {
        run.plan().origin().requireSame(run.ports().eks().cluster());
        Note found = run.ports()
                .lease()
                .read()
                .map(lease -> Note.parse(lease.content().note()))
                .orElse(Note.EMPTY);
        session.lookWith(Claim.of(found, run.saved(), options));
        PlanInHand superseded = found.unfinished()
                .filter(other -> found.progressOf(run.saved()).isEmpty())
                .orElse(null);
        String id = run.saved().id();
        if (options.extent() == RunOptions.Extent.ABANDON) {
            List<Step> closes = route.closing(bracket -> true, Application.ABANDON_STAGE, List.of());
            return new Preview(id, List.of(), List.of(), closes, List.of(), superseded);
        }
        Drift.requireNone(run.plan(), session.world());
        List<String> done = route.stagesDone();
        List<String> stages = stagesAhead(route, done);
        List<Step> steps = stages.stream()
                .flatMap(stage -> route.stepsOf(stage).stream())
                .filter(step -> isAhead(step, session))
                .toList();
        List<Finding> findings = askGates
                ? run.settings()
                        .applyIgnores(
                                new Gates(run.plan())
                                        .ahead(steps, session.world().evidence(List.of(Inventory.Part.values()))),
                                run.today())
                : List.of();
        return new Preview(id, done, stages, steps, findings, superseded);
    }

    private List<String> stagesAhead(Route route, List<String> done) {
        List<String> all = run.plan().stages();
        return IntStream.range(done.size(), all.size())
                .takeWhile(index -> index == 0 || !route.stopsBy(all.get(index - 1)))
                .limit(options.extent() == RunOptions.Extent.ONE_STAGE ? 1 : all.size())
                .mapToObj(all::get)
                .toList();
    }

    /** A bracket that is yet to be opened has nothing to close now, but will have. */
    private boolean isAhead(Step step, Session session) {
        Stream<Step> opening = run.plan().brackets().stream()
                .filter(bracket -> bracket.close().equals(step.id()))
                .flatMap(bracket -> run.plan().step(bracket.open()).stream());
        return Stream.concat(Stream.of(step), opening)
                .anyMatch(one -> !(session.handlerOf(one).observe() instanceof StepState.Done));
    }

    /** The API server goes away for a moment in each hop. */
    private boolean isControlPlaneUpdating() {
        return new UpdateHistory(run.ports().eks())
                .of(UpdateSubject.CLUSTER).stream().anyMatch(Update::isRunning);
    }
}
