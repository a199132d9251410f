package dev.upshift.run.health;

import dev.upshift.check.health.WorkloadUnhealthy;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.snapshot.Availability;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What has been seen of one workload since it began to serve worse than its baseline says. */
final class WorkloadHistory {
    /** Long enough for a new node to join, or for a slow application to start. */
    private static final int POLLS_TO_STAY_DOWN = 18;

    /** By then, not even a large image or a slow volume explains a pod that is not Ready. */
    private static final int POLLS_WITHOUT_PROGRESS = 60;

    private final Duration poll;
    private Finding finding;
    private Instant since;
    private Instant lastSeen;
    private boolean down;
    private boolean hasRestarted;
    private Set<String> awaited = Set.of();
    private @Nullable Instant stalledSince;
    private @Nullable Instant damagedSince;

    WorkloadHistory(Finding finding, Instant now, Duration poll) {
        this.finding = finding;
        this.poll = poll;
        since = now;
        lastSeen = now;
    }

    /**
     * @param pods empty if they were not read
     * @param missingBefore so many failing pods are nothing new
     */
    void noteTooFewPods(Availability count, List<Pod> pods, int missingBefore, Instant now) {
        finding = WorkloadUnhealthy.degraded(count, pods);
        lastSeen = now;
        down = count.ready() == 0;
        noteProgress(pods, now);
        boolean isStalled = down && pods.stream().noneMatch(pod -> pod.isStarting() || pod.terminating());
        stalledSince = isStalled ? Objects.requireNonNullElse(stalledSince, now) : null;
        if (pods.stream().filter(Pod::isFailing).count() > missingBefore
                || (stalledSince != null && haveGoneBy(POLLS_TO_STAY_DOWN, stalledSince, now))
                || haveGoneBy(POLLS_WITHOUT_PROGRESS, since, now)) {
            damagedSince = Objects.requireNonNullElse(damagedSince, now);
        }
    }

    /** @param isNew otherwise the restarts may be old, and only the quiet period can tell */
    void noteRestarts(Pod pod, boolean isNew, Instant now) {
        finding = WorkloadUnhealthy.restarted(pod);
        lastSeen = now;
        down = false;
        hasRestarted = true;
        if (isNew) {
            damagedSince = Objects.requireNonNullElse(damagedSince, now);
        }
    }

    /** A crash-looping workload is Ready now and then, so one good poll is not enough for it. */
    boolean hasRecovered(Instant now, Duration quietPeriod) {
        return lastSeen.isBefore(damagedSince != null || hasRestarted ? now.minus(quietPeriod) : now);
    }

    Degradation summary() {
        return new Degradation(finding, since, lastSeen, down, damagedSince);
    }

    /** During a long rollout, some pod is always starting. So the timer restarts whenever the pods that it waited for are Ready. */
    private void noteProgress(List<Pod> pods, Instant now) {
        Set<String> unready =
                pods.stream().filter(Pod::isUnready).map(Pod::name).collect(Collectors.toSet());
        if (pods.isEmpty() || !Collections.disjoint(awaited, unready)) {
            return;
        }
        if (!hasRestarted && pods.stream().anyMatch(pod -> pod.isServing() && awaited.contains(pod.name()))) {
            since = now;
        }
        awaited = unready;
    }

    private boolean haveGoneBy(int polls, Instant start, Instant now) {
        return !start.plus(poll.multipliedBy(polls)).isAfter(now);
    }
}
