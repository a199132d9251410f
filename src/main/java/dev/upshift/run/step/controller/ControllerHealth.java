package dev.upshift.run.step.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.port.KarpenterPort;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Checks whether a controller works after its upgrade. */
final class ControllerHealth {
    /** A controller turns Ready before it has done anything, and so before it can have failed at it. */
    private static final int POLLS_AT_WORK = 3;

    private final StepContext context;
    private final ControllerChange.UpgradeController action;
    private final ControllerLog log;
    private final WaitTimer toRollOut;
    private final WaitTimer atWork;
    private final WaitTimer toSettle;

    ControllerHealth(StepContext context, ControllerChange.UpgradeController action) {
        this.context = context;
        this.action = action;
        log = new ControllerLog(context, action.name());
        toRollOut = context.timer(Timeout.ROLLOUT);
        atWork = context.timerOfPolls(POLLS_AT_WORK);
        toSettle = context.timer(Timeout.TRAFFIC);
    }

    /** Errors count from the first call. */
    void begin() {
        log.begin();
    }

    Optional<Version> running() {
        return context.live().versionOf(action.name(), context.kube().workload(action.workload()).stream());
    }

    /** @param broken gives the step's state if the controller does not work, from the reason and the findings */
    StepState judge(BiFunction<String, List<Finding>, StepState> broken) {
        begin();
        Optional<Version> running = running();
        if (running.filter(action.to()::equals).isEmpty()) {
            String version = running.map(Version::toString).orElse("nothing");
            return broken.apply(
                    "The image version of %s is %s, which is not the target version. Check whether the Helm release's values set an image tag or digest."
                            .formatted(action.workload(), version),
                    List.of());
        }
        Optional<String> unfinished = unfinishedRollout();
        if (unfinished.isPresent()) {
            boolean gaveUp = rollout().equals(Optional.of(Workload.RolloutState.DEADLINE_EXCEEDED));
            return gaveUp || toRollOut.hasRunOut()
                    ? broken.apply("Its rollout did not finish. " + unfinished.get(), List.of())
                    : new StepState.Running(action.workload() + " is rolling out. " + unfinished.get());
        }
        if (!atWork.hasRunOut()) {
            return new StepState.Running("Watching " + action.workload() + " for errors.");
        }
        List<Finding> findings = log.withCommonChecks(unready());
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (blockers.isEmpty()) {
            return context.passing(findings);
        }
        return blockers.stream().allMatch(Finding::mayPass) && !toSettle.hasRunOut()
                ? new StepState.Running(Words.first(blockers))
                : broken.apply("It is running, but it failed its health checks.", blockers);
    }

    Optional<String> unfinishedRollout() {
        List<Pod> unready = context.live().podsOf(action.workload()).stream()
                .filter(Pod::isUnready)
                .toList();
        if (!unready.isEmpty()) {
            return Optional.of("Not Ready: " + PodMessages.troubles(unready) + ".");
        }
        return rollout()
                .filter(state -> state != Workload.RolloutState.FINISHED)
                .map(state -> "Its pods are still being replaced.");
    }

    private Optional<Workload.RolloutState> rollout() {
        return context.kube()
                .workload(action.workload())
                .map(workload -> workload.rollout().state());
    }

    private List<Finding> unready() {
        if (action.staysReady().isEmpty()) {
            return List.of();
        }
        KarpenterPort karpenter = context.ports().karpenter();
        Stream<ObjectRef> pools =
                karpenter.nodePools().stream().filter(pool -> !pool.ready()).map(NodePool::ref);
        Stream<ObjectRef> classes =
                karpenter.nodeClasses().stream().filter(one -> !one.ready()).map(NodeClass::ref);
        return Stream.concat(pools, classes)
                .filter(action.staysReady()::contains)
                .map(ref -> Finding.blocker(RuleId.NODEPOOL_NOT_READY)
                        .about(ref)
                        .mayPass()
                        .saying(
                                ref + " was Ready before the upgrade, and is not now.",
                                "Read its status conditions and the Karpenter logs."))
                .toList();
    }
}
