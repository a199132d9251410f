package dev.upshift.policy.scheduling;

import dev.upshift.model.kube.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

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
        return place(pod, null).isPresent();
    }

    /** @param emptied a host that is being drained: it takes no pod, and its own pods keep no other away */
    public Optional<Placement.Host> place(Pod pod, Placement.@Nullable Host emptied) {
        Optional<Placement.Host> found =
                hosts.stream().filter(accepting(pod, emptied)).findFirst();
        found.ifPresent(host -> {
            host.take(pod);
            neighbours.add(pod, host);
        });
        return found;
    }

    public void remove(Pod pod, Placement.Host host) {
        host.giveBack(pod);
        neighbours.remove(pod, host);
    }

    /** The host need not have been added. */
    public boolean accepts(Placement.Host host, Pod pod) {
        return accepting(pod, null).test(host);
    }

    private Predicate<Placement.Host> accepting(Pod pod, Placement.@Nullable Host emptied) {
        Predicate<Placement.Host> admitted = neighbours.admitting(pod, host -> host.equals(emptied));
        return host ->
                !host.equals(emptied) && host.hasRoomFor(pod) && placement.suits(host, pod) && admitted.test(host);
    }
}
