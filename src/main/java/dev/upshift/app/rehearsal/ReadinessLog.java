package dev.upshift.app.rehearsal;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.run.Rehearsal;
import dev.upshift.sandbox.memory.MemoryFleet;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Follows how many replicas of each workload are ready during a rehearsal. */
final class ReadinessLog implements MemoryFleet.PodCountWatcher {
    private static final int MOST_SAMPLES = 240;

    private final Instant start;
    private final Map<ObjectRef, Integer> ready = new HashMap<>();
    private final Map<ObjectRef, Instant> downSince = new HashMap<>();
    private final Map<ObjectRef, List<Duration>> gaps = new TreeMap<>();
    private final List<Rehearsal.Sample> changes = new ArrayList<>();
    private int total;

    /** Also follows the pods of a custom controller, such as an Argo Rollout or a database's operator. */
    ReadinessLog(Snapshot.Kubernetes kubernetes, Catalog catalog, Instant start) {
        this.start = start;
        kubernetes.workloads().stream()
                .filter(workload -> workload.kind() != Workload.Kind.DAEMON_SET)
                .forEach(workload ->
                        ready.put(workload.ref(), workload.replicas().ready()));
        Baseline.loosePods(kubernetes).forEach((owner, pods) -> {
            if (pods.get(0).controller() != null && !catalog.operators().runsToCompletion(pods.get(0))) {
                ready.put(owner, (int) pods.stream().filter(Pod::ready).count());
            }
        });
        total = ready.values().stream().mapToInt(Integer::intValue).sum();
        changes.add(new Rehearsal.Sample(Duration.ZERO, total));
    }

    @Override
    public void changed(ObjectRef workload, int now, Instant at) {
        Integer before = ready.replace(workload, now);
        if (before == null) {
            return;
        }
        total += now - before;
        changes.add(new Rehearsal.Sample(Duration.between(start, at), total));
        if (now == 0 && before > 0) {
            downSince.put(workload, at);
        } else if (now > 0 && downSince.containsKey(workload)) {
            addGap(workload, downSince.remove(workload), at);
        }
    }

    /** Longest first. Ends the log. */
    List<Rehearsal.Gap> gapsUntil(Instant end) {
        downSince.forEach((workload, since) -> addGap(workload, since, end));
        return gaps.entrySet().stream()
                .map(entry -> new Rehearsal.Gap(
                        entry.getKey(),
                        entry.getValue().size(),
                        Collections.max(entry.getValue()),
                        entry.getValue().stream().reduce(Duration.ZERO, Duration::plus),
                        !downSince.containsKey(entry.getKey())))
                .sorted(Comparator.comparing(Rehearsal.Gap::longest).reversed())
                .toList();
    }

    /** Even slices of the run, each at its lowest, so that no dip is lost. */
    List<Rehearsal.Sample> samples(Duration took) {
        Duration slice = Duration.ofSeconds(took.toSeconds() / MOST_SAMPLES + 1);
        List<Rehearsal.Sample> samples = new ArrayList<>();
        int next = 0;
        int level = changes.get(0).ready();
        for (Duration at = Duration.ZERO; at.compareTo(took) <= 0; at = at.plus(slice)) {
            int lowest = level;
            while (next < changes.size() && changes.get(next).at().compareTo(at.plus(slice)) < 0) {
                level = changes.get(next++).ready();
                lowest = Math.min(lowest, level);
            }
            if (samples.isEmpty() || samples.get(samples.size() - 1).ready() != lowest) {
                samples.add(new Rehearsal.Sample(at, lowest));
            }
        }
        return samples;
    }

    private void addGap(ObjectRef workload, Instant from, Instant to) {
        gaps.computeIfAbsent(workload, unused -> new ArrayList<>()).add(Duration.between(from, to));
    }
}
