package dev.upshift.run.step.api;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.settings.Timeout;
import dev.upshift.port.Ports;
import dev.upshift.port.RequestToken;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows the EKS update of one step. It finds the update again after a crash, and counts attempts for the request
 * token. An update that fails in this run fails the step; one that failed before this run is retried.
 */
public final class TrackedUpdate {
    /** How many polls a successful update of an earlier run gets to show its effect, before it is sent again. */
    private static final int POLLS_TO_SHOW = 30;

    private final StepContext context;
    private final UpdateSubject subject;
    private final Predicate<Update> isOurs;
    private final WaitTimer toShow;
    private final WaitTimer toSettle;
    private @Nullable String followed;

    public TrackedUpdate(StepContext context, UpdateSubject subject, Predicate<Update> isOurs) {
        this.context = context;
        this.subject = subject;
        this.isOurs = isOurs;
        toShow = context.timerOfPolls(POLLS_TO_SHOW);
        toSettle = context.timer(Timeout.SETTLE);
    }

    /** Follows the updates of a node group's configuration, such as its sizes. */
    public static TrackedUpdate ofConfig(StepContext context, String nodegroup) {
        return new TrackedUpdate(
                context, UpdateSubject.nodegroup(nodegroup), found -> found.type() == Update.Type.CONFIG_UPDATE);
    }

    /** Sends the request with the token of the current attempt, and follows the update that it starts. */
    public interface Sender {
        void send(String what, BiFunction<Ports, RequestToken, Update> request);
    }

    /**
     * @param shortfall empty when the cluster shows the step's goal; otherwise a description of what it shows instead
     * @param change sends the request, or makes a change that has to come before it
     */
    public StepState observe(Supplier<Optional<String>> shortfall, Consumer<Sender> change) {
        if (followed != null) {
            return follow(context.live().history().describe(subject, followed), shortfall);
        }
        List<Update> history = context.live().history().of(subject);
        Optional<Update> running = history.stream().filter(Update::isRunning).findFirst();
        if (running.filter(isOurs)
                .filter(found -> found.type() == Update.Type.CONFIG_UPDATE)
                .isPresent()) {
            // This update may be making or undoing a temporary change, so its result says nothing about this step.
            return StepState.Running.following(running.get());
        }
        if (running.filter(isOurs).isPresent()) {
            followed = running.get().id();
            return follow(running.get(), shortfall);
        }
        Optional<String> gap = shortfall.get();
        if (gap.isEmpty()) {
            return StepState.DONE;
        }
        if (running.isPresent()) {
            return new StepState.Waiting("Another update of " + subject + " is running: "
                    + running.get().id() + ".");
        }
        if (lastSucceeded(history) && !toShow.hasRunOut()) {
            return new StepState.Running("EKS has finished. " + gap.get());
        }
        long attempt = history.stream().filter(isOurs).count();
        // Configuration updates all look alike, so a failed one may have been anyone's.
        Optional<Update> lastFailure = history.stream()
                .filter(isOurs)
                .reduce((earlier, later) -> later)
                .filter(last -> last.hasFailed() && last.type() != Update.Type.CONFIG_UPDATE);
        Sender sender = (what, request) -> {
            // It may have failed while no run was watching.
            lastFailure.map(UpdateFailures::beforeRetry).ifPresent(context::warn);
            RequestToken token = context.token(Long.toString(attempt));
            followed = context.changeAndGet(what, writers -> request.apply(writers, token))
                    .id();
        };
        Runnable send = () -> change.accept(sender);
        return lastFailure.isPresent() ? StepState.ToDo.retrying(send) : new StepState.ToDo(send);
    }

    /** Whether this run has sent the update or seen it running. */
    public boolean isFollowed() {
        return followed != null;
    }

    private StepState follow(Update update, Supplier<Optional<String>> shortfall) {
        if (update.isRunning()) {
            return StepState.Running.following(update);
        }
        if (update.hasFailed()) {
            return new StepState.Failed(UpdateFailures.of(update));
        }
        Optional<String> gap = shortfall.get();
        if (gap.isEmpty()) {
            return StepState.DONE;
        }
        if (!toSettle.hasRunOut()) {
            return new StepState.Running("EKS has finished. " + gap.get(), update, null);
        }
        return new StepState.Failed(
                "EKS update %s of %s succeeded, but %s later the change is still not visible. %s"
                        .formatted(update.id(), subject, toSettle, gap.get()),
                "If you use a custom AMI, check its kubelet version. Otherwise, apply the plan again.");
    }

    /** Configuration updates all look alike, so an earlier one proves nothing about this step's. */
    private boolean lastSucceeded(List<Update> history) {
        return history.stream()
                .filter(update -> update.type() != Update.Type.CONFIG_UPDATE && update.type() != Update.Type.OTHER)
                .reduce((earlier, later) -> later)
                .filter(last -> isOurs.test(last) && last.state() == Update.State.SUCCESSFUL)
                .isPresent();
    }
}
