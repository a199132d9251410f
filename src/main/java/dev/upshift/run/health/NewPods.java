package dev.upshift.run.health;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes the pods that deploys and autoscalers create while a cluster is being verified. A busy cluster always has some
 * that are not Ready yet, so it would never have a quiet period.
 */
public final class NewPods {
    private static final int POLLS_TO_START = 6;

    private final Duration timeToStart;
    private Map<ObjectRef, Instant> startingSince = Map.of();
    private @Nullable Map<ObjectRef, Pod.Phase> phases;

    public NewPods(Duration poll) {
        timeToStart = poll.multipliedBy(POLLS_TO_START);
    }

    public void update(List<Pod> pods, Instant now) {
        Map<ObjectRef, Instant> starting = new HashMap<>();
        for (Pod pod : pods) {
            if (!pod.ready() && (startingSince.containsKey(pod.ref()) || isNew(pod))) {
                starting.put(pod.ref(), startingSince.getOrDefault(pod.ref(), now));
            }
        }
        startingSince = starting;
        phases = pods.stream().collect(Collectors.toMap(Pod::ref, Pod::phase, (one, other) -> one));
    }

    /** Whether the workload with these pods is serving, and lacks only pods that have just been created. */
    public boolean explain(List<Pod> pods, Instant now) {
        List<Pod> unready = pods.stream().filter(Pod::isUnready).toList();
        Predicate<Pod> isNew = pod -> startingSince
                .getOrDefault(pod.ref(), Instant.MIN)
                .plus(timeToStart)
                .isAfter(now);
        return pods.stream().anyMatch(Pod::isServing)
                && !unready.isEmpty()
                && unready.stream().allMatch(pod -> pod.restarts() == 0 && !pod.isFailing() && isNew.test(pod));
    }

    /** A StatefulSet's new pod has the name of the old one, but only a new pod can be Pending again. */
    private boolean isNew(Pod pod) {
        if (phases == null) {
            return false;
        }
        Pod.Phase before = phases.get(pod.ref());
        return before == null || (before != Pod.Phase.PENDING && pod.phase() == Pod.Phase.PENDING);
    }
}
