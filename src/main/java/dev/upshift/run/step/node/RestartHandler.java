package dev.upshift.run.step.node;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.NodeSets;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.run.journal.Event;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Restarts a Fargate workload. A mark on its pod template identifies the plan, step and attempt of the restart. */
public final class RestartHandler implements Handler {
    /** For some minutes after a control plane upgrade, Fargate can still start nodes with the old kubelet. */
    private static final int MOST_RESTARTS_PER_RUN = 3;

    private static final int POLLS_BETWEEN_RESTARTS = 20;

    private final StepContext context;
    private final Step step;
    private final Action.RestartWorkload action;
    private final String markPrefix;
    private final WaitTimer toRollOut;
    private final WaitTimer beforeAnother;
    private int attempts;
    private int restartsThisRun;
    private boolean watchedRollout;

    public RestartHandler(StepContext context, Step step, Action.RestartWorkload action) {
        this.context = context;
        this.step = step;
        this.action = action;
        markPrefix = context.saved().id() + "/" + step.id() + "#";
        toRollOut = context.timer(Timeout.ROLLOUT);
        beforeAnother = context.timer(context.poll().multipliedBy(POLLS_BETWEEN_RESTARTS));
    }

    @Override
    public StepState observe() {
        Workload workload = context.ports().kube().workload(action.workload()).orElse(null);
        if (workload == null) {
            return StepState.DONE;
        }
        attempts = attemptsIn(workload.restartMark());
        int old = oldPods();
        Workload.RolloutState rollout = workload.rollout().state();
        if (attempts > 0 && rollout == Workload.RolloutState.PROGRESSING && !context.hasPassed(step)) {
            watchedRollout = true;
            return toRollOut.hasRunOut() ? stuck("within " + toRollOut) : rollingOut(workload, old);
        }
        if (watchedRollout && rollout == Workload.RolloutState.DEADLINE_EXCEEDED) {
            return stuck("within its progressDeadlineSeconds");
        }
        if (old == 0) {
            return StepState.DONE;
        }
        return watchedRollout ? cameBackOld() : StepState.TO_DO;
    }

    @Override
    public void advance() {
        Instant now = context.ports().clock().now();
        String mark = markPrefix + (attempts + 1);
        context.ledger().change(step, "Restarting " + action.workload() + ".", () -> {
            context.ports().kube().restart(action.workload(), mark, now);
            return mark;
        });
        restartsThisRun++;
        watchedRollout = true;
        toRollOut.reset();
        beforeAnother.reset();
    }

    private StepState rollingOut(Workload workload, int old) {
        int total = Math.max(old, workload.replicas().desired());
        return new StepState.Running(
                action.workload() + " is rolling out.", null, new Event.Replaced(total - old, total));
    }

    private StepState cameBackOld() {
        if (!beforeAnother.hasRunOut()) {
            return new StepState.Running(
                    "Pods of " + action.workload() + " still run on nodes with an old kubelet version.");
        }
        if (restartsThisRun < MOST_RESTARTS_PER_RUN) {
            return StepState.TO_DO;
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
