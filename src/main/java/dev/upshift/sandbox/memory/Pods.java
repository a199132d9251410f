package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Resources;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Every pod, with the indexes that keep a tick cheap in a large cluster. All lists come in the order of the names. */
final class Pods {
    private final NavigableMap<String, StoredPod> all = new TreeMap<>();
    private final NavigableMap<String, StoredPod> unplaced = new TreeMap<>();
    private final Map<String, NavigableMap<String, StoredPod>> byNode = new HashMap<>();
    private final Map<ObjectRef, NavigableMap<String, StoredPod>> byController = new HashMap<>();
    private final NavigableMap<Instant, NavigableMap<String, StoredPod>> byDue = new TreeMap<>();
    private final Map<String, Load> loads = new HashMap<>();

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

    void put(StoredPod stored) {
        remove(stored);
        String key = stored.key();
        Pod pod = stored.pod();
        all.put(key, stored);
        if (pod.node() == null && pod.isActive()) {
            unplaced.put(key, stored);
        }
        index(byNode, pod.node(), stored);
        index(byController, pod.controller(), stored);
        index(byDue, stored.due(), stored);
        addLoad(pod, 1);
    }

    void remove(StoredPod any) {
        StoredPod stored = all.remove(any.key());
        if (stored != null) {
            unplaced.remove(stored.key());
            unindex(byNode, stored.pod().node(), stored);
            unindex(byController, stored.pod().controller(), stored);
            unindex(byDue, stored.due(), stored);
            addLoad(stored.pod(), -1);
        }
    }

    Collection<StoredPod> all() {
        return all.values();
    }

    Collection<StoredPod> in(String namespace) {
        return all.subMap(namespace + "/", namespace + (char) ('/' + 1)).values();
    }

    Optional<StoredPod> named(String namespace, String name) {
        return Optional.ofNullable(all.get(namespace + "/" + name));
    }

    List<StoredPod> unplaced() {
        return List.copyOf(unplaced.values());
    }

    List<StoredPod> on(String node) {
        return listOf(byNode.get(node));
    }

    List<StoredPod> of(ObjectRef controller) {
        return listOf(byController.get(controller));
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

    private static <K> void index(Map<K, NavigableMap<String, StoredPod>> index, @Nullable K key, StoredPod pod) {
        if (key != null) {
            index.computeIfAbsent(key, unused -> new TreeMap<>()).put(pod.key(), pod);
        }
    }

    private static <K> void unindex(Map<K, NavigableMap<String, StoredPod>> index, @Nullable K key, StoredPod pod) {
        if (key != null) {
            index.computeIfPresent(key, (unused, pods) -> {
                pods.remove(pod.key());
                return pods.isEmpty() ? null : pods;
            });
        }
    }

    private static List<StoredPod> listOf(@Nullable NavigableMap<String, StoredPod> pods) {
        return pods == null ? List.of() : List.copyOf(pods.values());
    }
}
