package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.sandbox.spec.WorkingNodes;
import java.time.Duration;
import java.util.function.UnaryOperator;

/** Simulates how the kubelets start, stop and restart containers. */
record Containers(Store store) {
    private static final long FIRST_BACK_OFF_SECONDS = 10;
    private static final long LONGEST_BACK_OFF_SECONDS = 300;

    /**
     * How often a container has been restarted that has been crashing for this long. The first restart is immediate. The delay
     * before each further one doubles, from ten seconds up to five minutes.
     */
    static int restartsAfter(Duration crashing) {
        long seconds = crashing.toSeconds();
        if (seconds <= 0) {
            return 0;
        }
        int restarts = 1;
        for (long delay = FIRST_BACK_OFF_SECONDS; delay < LONGEST_BACK_OFF_SECONDS; delay *= 2) {
            if (seconds < delay) {
                return restarts;
            }
            seconds -= delay;
            restarts++;
        }
        return restarts + (int) (seconds / LONGEST_BACK_OFF_SECONDS);
    }

    void finishStartOrStop(StoredPod stored) {
        if (stored.pod().terminating()) {
            store.delete(stored);
        } else if (crashes(stored.pod())) {
            store.write(stored.crashing(store.now));
            ObjectRef workload = stored.pod().controllerOrSelf();
            store.crashWatcher.accept(workload, (int) store.pods.of(workload).stream()
                    .filter(pod -> pod.crashingSince() != null)
                    .count());
        } else {
            store.write(stored.running(store.now));
        }
    }

    /** Changes when a workload's pods crash. That also affects the pods that have already started. */
    void change(ObjectRef workload, UnaryOperator<StoredWorkload> change) {
        store.write(change.apply(requireNonNull(store.workloads.get(workload), workload::toString)));
        store.pods.of(workload).stream()
                .filter(stored -> stored.pod().isActive() && stored.pod().phase() == Pod.Phase.RUNNING)
                .forEach(this::finishStartOrStop);
    }

    private boolean crashes(Pod pod) {
        StoredWorkload workload = store.workloadOf(pod).orElse(null);
        if (workload == null) {
            return false;
        }
        WorkingNodes working = workload.worksOn();
        Node node = pod.node() == null ? null : store.nodes.get(pod.node());
        return workload.crashes()
                || (working != null
                        && node != null
                        && !working.include(node.kubelet(), store.amiReleases.get(node.name())));
    }
}
