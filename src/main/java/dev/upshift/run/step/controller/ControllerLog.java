package dev.upshift.run.step.controller;

import static java.util.Objects.requireNonNull;

import dev.upshift.check.Evidence;
import dev.upshift.check.health.LoadBalancerChanged;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Problem;
import dev.upshift.model.RuleId;
import dev.upshift.model.controller.LogLine;
import dev.upshift.model.kube.Pod;
import dev.upshift.port.PortException;
import dev.upshift.run.health.UserChecks;
import dev.upshift.run.step.api.StepContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the errors that a controller has logged since a change began, except those that it already logged before. */
public final class ControllerLog {
    private static final Duration LOOK_BACK = Duration.ofMinutes(20);

    private final StepContext context;
    private final String component;
    private final Set<String> familiar = new HashSet<>();
    private @Nullable Instant began;

    public ControllerLog(StepContext context, String component) {
        this.context = context;
        this.component = component;
    }

    /** The pods that log the familiar errors may be gone by the end, so those are read now. */
    public void begin() {
        if (began == null) {
            Instant now = context.now();
            for (Pod pod : podsIn(context.live().pods())) {
                read(pod, now.minus(LOOK_BACK), problem -> {}).forEach(line -> familiar.add(gistOf(line)));
            }
            began = now;
        }
    }

    /** Adds the checks that follow every change: changed load balancers, new errors in the log, and the health URLs. */
    public List<Finding> withCommonChecks(List<Finding> own) {
        Evidence evidence = context.live().evidence();
        List<Finding> found = new ArrayList<>(own);
        new LoadBalancerChanged().afterwards(List.of(), evidence).forEach(found::add);
        found.addAll(newErrors(evidence));
        UserChecks checks = context.inspection().checks();
        checks.sample();
        checks.findings().stream()
                .filter(finding -> finding.rule().equals(RuleId.HEALTH_URL))
                .forEach(found::add);
        return context.inspection().withIgnores(found);
    }

    private List<Finding> newErrors(Evidence evidence) {
        begin();
        List<Finding> found = new ArrayList<>();
        for (Pod pod : podsIn(evidence.snapshot().kubernetes().pods())) {
            ObjectRef owner = pod.controllerOrSelf();
            Consumer<Problem> unread = problem -> found.add(Finding.warning(RuleId.CONTROLLER_LOG_UNREAD)
                    .about(owner)
                    .saying(
                            "Upshift could not check the logs of " + owner + " for errors. " + problem.message(),
                            problem.fix()));
            read(pod, requireNonNull(began), unread).stream()
                    .filter(line -> !familiar.contains(gistOf(line)))
                    .findFirst()
                    .ifPresent(line -> found.add(Finding.blocker(RuleId.CONTROLLER_ERRORS)
                            .about(owner)
                            .saying(
                                    pod.ref() + " logs a new error: " + line.message(),
                                    "Read the pod's logs. If the error is harmless, ignore this finding "
                                            + "in the settings.")));
        }
        return Rules.distinct(found.stream());
    }

    private List<Pod> podsIn(List<Pod> pods) {
        return pods.stream()
                .filter(pod -> pod.isActive()
                        && pod.phase() == Pod.Phase.RUNNING
                        && context.catalog().runs(component, pod.spec()))
                .toList();
    }

    /** Logs come from kubelets, which an API server cannot always reach. That is no reason to undo a change. */
    private List<LogLine> read(Pod pod, Instant since, Consumer<Problem> unread) {
        try {
            return context.kube().errorsOf(pod.ref(), since);
        } catch (PortException e) {
            if (e.kind() == PortException.Kind.CREDENTIALS_EXPIRED) {
                throw e;
            }
            unread.accept(e.problem());
            return List.of();
        }
    }

    /** Without the ids and counts that differ each time. */
    private static String gistOf(LogLine line) {
        return line.message().replaceAll("[\\w-]*\\d[\\w-]*", "");
    }
}
