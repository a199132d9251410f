package dev.upshift.run.step.controller;

import dev.upshift.check.Evidence;
import dev.upshift.check.health.LoadBalancerChanged;
import dev.upshift.model.Finding;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.WaitTimer;
import dev.upshift.run.step.verify.Verification;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

    sealed interface Verdict {}

    record Unsettled(String detail) implements Verdict {}

    record Broken(String why, List<Finding> findings) implements Verdict {}

    record Sound(List<Finding> warnings) implements Verdict {}

    ControllerHealth(StepContext context, ControllerChange.UpgradeController action) {
        this.context = context;
        this.action = action;
        log = new ControllerLog(context, action.name());
        toRollOut = context.timer(Timeout.ROLLOUT);
        atWork = context.timer(context.poll().multipliedBy(POLLS_AT_WORK));
        toSettle = context.timer(Timeout.TRAFFIC);
    }

    /** Errors count from the first call. */
    void begin() {
        log.begin();
    }

    Optional<Version> running() {
        return context.live().versionOf(action.name(), context.ports().kube().workload(action.workload()).stream());
    }

    Verdict judge() {
        begin();
        Optional<Version> running = running();
        if (running.filter(action.to()::equals).isEmpty()) {
            return new Broken(
                    "The image version of %s is %s, which is not the target version. Check whether the Helm release's values set an image tag or digest."
                            .formatted(
                                    action.workload(),
                                    running.map(Version::toString).orElse("nothing")),
                    List.of());
        }
        Optional<String> unfinished = unfinishedRollout();
        if (unfinished.isPresent()) {
            boolean gaveUp = context.ports()
                    .kube()
                    .workload(action.workload())
                    .filter(workload -> workload.rollout().state() == Workload.RolloutState.DEADLINE_EXCEEDED)
                    .isPresent();
            return gaveUp || toRollOut.hasRunOut()
                    ? new Broken("Its rollout did not finish. " + unfinished.get(), List.of())
                    : new Unsettled(action.workload() + " is rolling out. " + unfinished.get());
        }
        if (!atWork.hasRunOut()) {
            return new Unsettled("Watching " + action.workload() + " for errors.");
        }
        List<Finding> findings = findings();
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (blockers.isEmpty()) {
            return new Sound(findings);
        }
        return blockers.stream().allMatch(Finding::mayPass) && !toSettle.hasRunOut()
                ? new Unsettled(Words.first(blockers))
                : new Broken("It is running, but it failed its health checks.", blockers);
    }

    Optional<String> unfinishedRollout() {
        List<Pod> unready = context.live().podsOf(action.workload()).stream()
                .filter(pod -> pod.isActive() && !pod.ready())
                .toList();
        if (!unready.isEmpty()) {
            return Optional.of("Not Ready: " + PodMessages.troubles(unready) + ".");
        }
        return context.ports()
                .kube()
                .workload(action.workload())
                .filter(workload -> workload.rollout().state() != Workload.RolloutState.FINISHED)
                .map(workload -> "Its pods are still being replaced.");
    }

    private List<Finding> findings() {
        Evidence evidence = context.live().evidence();
        List<Finding> found = new ArrayList<>(unready());
        new LoadBalancerChanged().afterwards(List.of(), evidence).forEach(found::add);
        found.addAll(log.newErrors(evidence));
        found.addAll(Verification.ofHealthUrls(context.inspection()));
        return context.inspection().withIgnores(found);
    }

    private List<Finding> unready() {
        if (action.staysReady().isEmpty()) {
            return List.of();
        }
        return Stream.concat(
                        context.controllers().nodePools().stream()
                                .filter(pool -> !pool.ready())
                                .map(NodePool::ref),
                        context.controllers().nodeClasses().stream()
                                .filter(nodeClass -> !nodeClass.ready())
                                .map(NodeClass::ref))
                .filter(action.staysReady()::contains)
                .map(ref -> Finding.blocker("nodepool-not-ready")
                        .about(ref)
                        .mayPass()
                        .saying(
                                ref + " was Ready before the upgrade, and is not now.",
                                "Read its status conditions and the Karpenter logs."))
                .toList();
    }
}
