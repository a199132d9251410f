package dev.upshift.bench;

import dev.upshift.app.Connection;
import dev.upshift.catalog.Catalog;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Target;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.observe.Observer;
import dev.upshift.port.KubePort;
import dev.upshift.run.RunOptions;
import dev.upshift.run.health.WorkloadWatch;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs the health watch against the cluster of the environment, and prints the seconds that each poll takes. */
final class HealthPolls implements WorkloadWatch.Source {
    /** Enough for several of the polls that list every pod. */
    private static final int POLLS = 120;

    private final KubePort kube;
    private final Baseline baseline;

    private HealthPolls(KubePort kube, Baseline baseline) {
        this.kube = kube;
        this.baseline = baseline;
    }

    public static void main(String[] args) {
        Target target = new Target.Eks(args[0], System.getenv("AWS_REGION"), null, null);
        try (Connection connection = Connection.to(target, Connection.KubeRoute.DIRECT, Connection.Intent.READ)) {
            Baseline baseline = Baseline.of(
                    new Observer(connection.ports(), target).present().kubernetes());
            Duration poll = RunOptions.DEFAULT_POLL_INTERVAL;
            WorkloadWatch watch = new WorkloadWatch(
                    new HealthPolls(connection.ports().kube(), baseline),
                    Catalog.bundled().operators(),
                    poll,
                    poll.multipliedBy(6));
            for (int count = 0; count < POLLS; count++) {
                long start = System.nanoTime();
                watch.poll(Instant.EPOCH.plus(poll.multipliedBy(count)));
                System.out.println((System.nanoTime() - start) / 1e9);
            }
        }
    }

    @Override
    public Baseline baseline() {
        return baseline;
    }

    @Override
    public Map<ObjectRef, Workload> workloads() {
        return kube.workloads().stream().collect(Collectors.toMap(Workload::ref, workload -> workload));
    }

    @Override
    public List<Node> nodes() {
        return kube.nodes();
    }

    @Override
    public List<Pod> pods() {
        return kube.pods();
    }

    @Override
    public List<Pod> podsOf(ObjectRef workload) {
        return kube.podsIn(Objects.requireNonNull(workload.namespace())).stream()
                .filter(pod -> workload.equals(pod.controllerOrSelf()))
                .toList();
    }
}
