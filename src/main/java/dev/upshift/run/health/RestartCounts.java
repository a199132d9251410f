package dev.upshift.run.health;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Notices containers that restart. A crash-looping pod can be Ready whenever it is looked at. */
public final class RestartCounts {
    private Map<ObjectRef, Integer> counts = Map.of();

    /** Returns the pods that have more restarts than at the last call. */
    public List<Pod> update(List<Pod> pods) {
        Map<ObjectRef, Integer> before = counts;
        List<Pod> restarted = pods.stream()
                .filter(pod -> pod.restarts() > 0 && pod.isActive() && !pod.isControlledBy(ObjectKind.JOB))
                .toList();
        counts = restarted.stream().collect(Collectors.toMap(Pod::ref, Pod::restarts, Math::max));
        return restarted.stream()
                .filter(pod -> pod.restarts() > before.getOrDefault(pod.ref(), 0))
                .toList();
    }
}
