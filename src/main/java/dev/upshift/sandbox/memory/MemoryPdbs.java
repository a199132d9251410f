package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Pod;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the PodDisruptionBudgets, and finds those that select a pod. Pods with the same labels share the result. */
final class MemoryPdbs {
    private final Map<ObjectRef, DisruptionBudget> all = new LinkedHashMap<>();
    private final Map<Labelling, List<DisruptionBudget>> selecting = new ConcurrentHashMap<>();

    private record Labelling(String namespace, Map<String, String> labels) {}

    void add(DisruptionBudget budget) {
        all.put(budget.ref(), budget);
        selecting.clear();
    }

    Collection<DisruptionBudget> all() {
        return all.values();
    }

    List<DisruptionBudget> of(Pod pod) {
        return selecting.computeIfAbsent(
                new Labelling(pod.namespace(), pod.labels()),
                unused -> all.values().stream()
                        .filter(budget -> budget.namespace().equals(pod.namespace())
                                && Matching.selects(budget.selector(), pod.labels()))
                        .toList());
    }
}
