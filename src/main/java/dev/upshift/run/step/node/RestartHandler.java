package dev.upshift.run.step.node;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.run.journal.RunEvent;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Restarts a Fargate workload. A mark on its pod template identifies the plan, step and attempt of the restart. */
public final class RestartHandler extends ActionHandler<Action.RestartWorkload> {
    /** For some minutes after a control plane upgrade, Fargate can still start nodes with the old kubelet. */
    private static final int MOST_RESTARTS_PER_RUN = 3;

    private static final int POLLS_BETWEEN_RESTARTS = 20;

    private final String markPrefix =
            context.saved().id() + "/" + context.step().id() + "#";
    private final WaitTimer toRollOut = context.timer(Timeout.ROLLOUT);
    private final WaitTimer beforeAnother = context.timerOfPolls(POLLS_BETWEEN_RESTARTS);
    private int restartsThisRun;
    private boolean watchedRollout;

    public RestartHandler(StepContext context, Action.RestartWorkload action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        Workload workload = context.kube().workload(action.workload()).orElse(null);
        if (workload == null) {
            return StepState.DONE;
        }
        int attempts = attemptsIn(workload.restartMark());
        int old = oldPods();
        Workload.RolloutState rollout = workload.rollout().state();
        if (attempts > 0 && rollout == Workload.RolloutState.PROGRESSING && !context.hasPassed()) {
            watchedRollout = true;
            return toRollOut.hasRunOut() ? stuck("within " + toRollOut) : rollingOut(workload, old);
        }
        if (watchedRollout && rollout == Workload.RolloutState.DEADLINE_EXCEEDED) {
            return stuck("within its progressDeadlineSeconds");
        }
        if (old == 0) {
            return StepState.DONE;
        }
        StepState restart = new StepState.ToDo(() -> restart(attempts + 1));
        return watchedRollout ? cameBackOld(restart) : restart;
    }

    private void restart(int attempt) {
        Instant now = context.now();
        context.change(
                "Restarting " + action.workload() + ".",
                writers -> writers.kube().restart(action.workload(), markPrefix + attempt, now));
        restartsThisRun++;
        watchedRollout = true;
        toRollOut.reset();
        beforeAnother.reset();
    }

    private StepState rollingOut(Workload workload, int old) {
        int total = Math.max(old, workload.replicas().desired());
        return new StepState.Running(
                action.workload() + " is rolling out.", null, new RunEvent.Replaced(total - old, total));
    }

    private StepState cameBackOld(StepState restart) {
        if (!beforeAnother.hasRunOut()) {
            return new StepState.Running(
                    "Pods of " + action.workload() + " still run on nodes with an old kubelet version.");
        }
        if (restartsThisRun < MOST_RESTARTS_PER_RUN) {
            return restart;
        }
        return new StepState.Failed(
                "After %d restarts, Fargate still runs pods of %s with a kubelet older than %s."
                        .formatted(restartsThisRun, action.workload(), action.to()),
                "Wait a while, then apply the plan again.");
    }

    private StepState stuck(String when) {
        return new StepState.Failed(
                "The restart of " + action.workload() + " did not finish " + when + ".",
                "Read its new pods' events and logs. Then apply the plan again.");
    }

    private int attemptsIn(@Nullable String mark) {
        boolean ours = mark != null && mark.matches(Pattern.quote(markPrefix) + "\\d{1,6}");
        return mark != null && ours ? Integer.parseInt(mark.substring(markPrefix.length())) : 0;
    }

    private int oldPods() {
        List<Pod> pods =
                context.live().podsIn(requireNonNullElse(action.workload().namespace(), "default"));
        List<Node> nodes =
                NodeSets.of(context.live().nodes(), pods).getOrDefault(NodeSet.fargate(action.workload()), List.of());
        return (int) nodes.stream()
                .filter(node -> node.kubelet().isBefore(action.to()))
                .count();
    }
}
