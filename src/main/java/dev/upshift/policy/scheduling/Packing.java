package dev.upshift.policy.scheduling;

import dev.upshift.model.kube.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Places pods on hosts one after another, as the scheduler could. */
public final class Packing {
    private final Placement placement;
    private final List<Placement.Host> hosts = new ArrayList<>();
    private final AntiAffinity neighbours = new AntiAffinity();

    public Packing(Placement placement) {
        this.placement = placement;
    }

    public void add(Placement.Host host, List<Pod> running) {
        hosts.add(host);
        running.forEach(pod -> neighbours.add(pod, host));
    }

    public boolean place(Pod pod) {
        Optional<Placement.Host> found = hosts.stream().filter(accepting(pod)).findFirst();
        found.ifPresent(host -> {
            host.take(pod);
            neighbours.add(pod, host);
        });
        return found.isPresent();
    }

    /** The host need not have been added. */
    public boolean accepts(Placement.Host host, Pod pod) {
        return accepting(pod).test(host);
    }

    private Predicate<Placement.Host> accepting(Pod pod) {
        Predicate<Placement.Host> admitted = neighbours.admitting(pod, host -> false);
        return host -> host.hasRoomFor(pod) && placement.suits(host, pod) && admitted.test(host);
    }
}
