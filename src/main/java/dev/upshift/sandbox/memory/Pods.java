package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every pod, with the indexes that keep a tick cheap in a large cluster. All lists come in the order of the names. */
final class Pods {
    private static final String SEVERAL_NAMESPACES = "*";

    private final NavigableMap<String, StoredPod> all = new TreeMap<>();
    private final Map<String, StoredPod> byKey = new HashMap<>();
    private final NavigableMap<String, StoredPod> unplaced = new TreeMap<>();
    private final Map<String, NavigableMap<String, StoredPod>> byNode = new HashMap<>();
    private final Map<ObjectRef, NavigableMap<String, StoredPod>> byController = new HashMap<>();
    private final NavigableMap<Instant, NavigableMap<String, StoredPod>> byDue = new TreeMap<>();
    private final Map<ObjectRef, List<StoredPod>> listsByController = new ConcurrentHashMap<>();
    private final Map<String, Load> loads = new HashMap<>();
    private final Map<ObjectRef, Integer> ready = new HashMap<>();
    private final Map<ObjectRef, Set<String>> keysByBudget = new HashMap<>();
    private final NavigableMap<String, StoredPod> operated = new TreeMap<>();
    private final Map<String, NavigableMap<String, StoredPod>> repelling = new HashMap<>();
    private final MemoryPdbs budgets;
    private final Predicate<Pod> isOperated;
    private BiConsumer<ObjectRef, Integer> watcher = (controller, count) -> {};

    /** What the unfinished pods of a node ask for. */
    record Load(int pods, long cpuMillis, long memoryBytes, int gpus) {
        static final Load NONE = new Load(0, 0, 0, 0);

        Load plus(int count, Resources each) {
            return new Load(
                    pods + count,
                    cpuMillis + count * each.cpuMillis(),
                    memoryBytes + count * each.memoryBytes(),
                    gpus + count * each.gpus());
        }

        boolean fits(Node node) {
            Resources room = node.allocatable();
            return pods <= node.maxPods()
                    && cpuMillis <= room.cpuMillis()
                    && memoryBytes <= room.memoryBytes()
                    && gpus <= room.gpus();
        }
    }

    Pods(MemoryPdbs budgets, Predicate<Pod> isOperated) {
        this.isOperated = isOperated;
        this.budgets = budgets;
    }

    /** Call this after PDBs are added. */
    void rematchBudgets() {
        keysByBudget.clear();
        all.values().forEach(this::matchBudgets);
    }

    /** In no particular order. */
    List<StoredPod> under(DisruptionBudget budget) {
        return keysByBudget.getOrDefault(budget.ref(), Set.of()).stream()
                .map(key -> requireNonNull(byKey.get(key)))
                .toList();
    }

    private void matchBudgets(StoredPod stored) {
        budgets.of(stored.pod())
                .forEach(budget -> keysByBudget
                        .computeIfAbsent(budget.ref(), unused -> new HashSet<>())
                        .add(stored.key()));
    }

    private void unmatchBudgets(StoredPod stored) {
        budgets.of(stored.pod())
                .forEach(
                        budget -> requireNonNull(keysByBudget.get(budget.ref())).remove(stored.key()));
    }

    /** Tells the watcher how many Ready pods a controller has, each time that changes. */
    void watch(BiConsumer<ObjectRef, Integer> readiness) {
        watcher = readiness;
    }

    void put(StoredPod stored) {
        String key = stored.key();
        Pod pod = stored.pod();
        StoredPod before = byKey.put(key, stored);
        all.put(key, stored);
        if (before != null) {
            unindex(key, before);
        }
        boolean sameLabels = before != null && before.pod().labels().equals(pod.labels());
        if (!sameLabels) {
            Optional.ofNullable(before).ifPresent(this::unmatchBudgets);
            matchBudgets(stored);
        }
        if (sameLabels ? operated.containsKey(key) : isOperated.test(pod)) {
            operated.put(key, stored);
        } else {
            operated.remove(key);
        }
        countReady(
                pod, (pod.isServing() ? 1 : 0) - (before != null && before.pod().isServing() ? 1 : 0));
        if (pod.node() == null && pod.isActive()) {
            unplaced.put(key, stored);
        }
        index(byNode, pod.node(), key, stored);
        index(byController, pod.controller(), key, stored);
        Optional.ofNullable(pod.controller()).ifPresent(listsByController::remove);
        index(byDue, stored.due(), key, stored);
        index(repelling, repelledNamespace(pod), key, stored);
        addLoad(pod, 1);
    }

    void remove(StoredPod any) {
        String key = any.key();
        StoredPod stored = byKey.remove(key);
        if (stored != null) {
            all.remove(key);
            operated.remove(key);
            unmatchBudgets(stored);
            unindex(key, stored);
            countReady(stored.pod(), stored.pod().isServing() ? -1 : 0);
        }
    }

    private void unindex(String key, StoredPod stored) {
        unplaced.remove(key);
        unindex(byNode, stored.pod().node(), key);
        unindex(byController, stored.pod().controller(), key);
        Optional.ofNullable(stored.pod().controller()).ifPresent(listsByController::remove);
        unindex(byDue, stored.due(), key);
        unindex(repelling, repelledNamespace(stored.pod()), key);
        addLoad(stored.pod(), -1);
    }

    private void countReady(Pod pod, int change) {
        ObjectRef controller = pod.controller();
        if (controller != null && change != 0) {
            watcher.accept(controller, ready.merge(controller, change, Integer::sum));
        }
    }

    Collection<StoredPod> all() {
        return all.values();
    }

    Collection<StoredPod> in(String namespace) {
        return all.subMap(namespace + "/", namespace + (char) ('/' + 1)).values();
    }

    Optional<StoredPod> named(String namespace, String name) {
        return Optional.ofNullable(byKey.get(namespace + "/" + name));
    }

    /** Those of Jobs, and of the catalog's operators. */
    List<StoredPod> operated() {
        return listOf(operated);
    }

    List<StoredPod> unplaced() {
        return List.copyOf(unplaced.values());
    }

    /** The pods whose anti-affinity may be about pods of this namespace. */
    Stream<StoredPod> repelling(String namespace) {
        return Stream.of(namespace, SEVERAL_NAMESPACES).flatMap(name -> listOf(repelling.get(name)).stream());
    }

    private static @Nullable String repelledNamespace(Pod pod) {
        List<PodSpec.AntiAffinity> terms = pod.spec().antiAffinity();
        if (terms.isEmpty()) {
            return null;
        }
        return terms.stream()
                        .anyMatch(term ->
                                term.allNamespaces() || !term.namespaces().isEmpty())
                ? SEVERAL_NAMESPACES
                : pod.namespace();
    }

    List<StoredPod> on(String node) {
        return listOf(byNode.get(node));
    }

    /** Gives the very same list until one of these pods changes. */
    List<StoredPod> of(ObjectRef controller) {
        return listsByController.computeIfAbsent(controller, unused -> listOf(byController.get(controller)));
    }

    Load loadOf(String node) {
        return loads.getOrDefault(node, Load.NONE);
    }

    Optional<Instant> nextDue() {
        return byDue.isEmpty() ? Optional.empty() : Optional.of(byDue.firstKey());
    }

    List<StoredPod> dueAt(Instant time) {
        return listOf(byDue.get(time));
    }

    private void addLoad(Pod pod, int count) {
        if (pod.node() != null && (pod.isActive() || pod.terminating())) {
            Load load = loadOf(pod.node()).plus(count, pod.spec().requests());
            loads.compute(pod.node(), (node, unused) -> load.pods() == 0 ? null : load);
        }
    }

    private static <K> void index(
            Map<K, NavigableMap<String, StoredPod>> index, @Nullable K under, String key, StoredPod pod) {
        if (under != null) {
            index.computeIfAbsent(under, unused -> new TreeMap<>()).put(key, pod);
        }
    }

    private static <K> void unindex(Map<K, NavigableMap<String, StoredPod>> index, @Nullable K under, String key) {
        if (under != null) {
            index.computeIfPresent(under, (unused, pods) -> {
                pods.remove(key);
                return pods.isEmpty() ? null : pods;
            });
        }
    }

    private static List<StoredPod> listOf(@Nullable NavigableMap<String, StoredPod> pods) {
        return pods == null ? List.of() : List.copyOf(pods.values());
    }
}
