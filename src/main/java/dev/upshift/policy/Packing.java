package dev.upshift.policy;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Places pods on hosts one after another, as the scheduler could. */
public final class Packing {
    private final Placement placement;
    private final Map<Placement.Host, List<Pod>> residents = new LinkedHashMap<>();

    public Packing(Placement placement) {
        this.placement = placement;
    }

    public void add(Placement.Host host, List<Pod> running) {
        residents.put(host, new ArrayList<>(running));
    }

    public boolean place(Pod pod) {
        Optional<Placement.Host> found =
                residents.keySet().stream().filter(host -> accepts(host, pod)).findFirst();
        found.ifPresent(host -> {
            host.take(pod);
            requireNonNull(residents.get(host)).add(pod);
        });
        return found.isPresent();
    }

    /** The host need not have been added. */
    public boolean accepts(Placement.Host host, Pod pod) {
        return host.hasRoomFor(pod)
                && placement.suits(host, pod)
                && pod.spec().antiAffinity().stream().noneMatch(rule -> isRepelled(pod, host, rule));
    }

    private boolean isRepelled(Pod pod, Placement.Host host, PodSpec.AntiAffinity rule) {
        return residents.entrySet().stream()
                .filter(other -> shareDomain(host, other.getKey(), rule.topologyKey()))
                .flatMap(other -> other.getValue().stream())
                .anyMatch(other ->
                        other.namespace().equals(pod.namespace()) && Selectors.matches(rule.pods(), other.labels()));
    }

    /** Hosts that are yet to be launched have no names to tell them apart by. */
    private static boolean shareDomain(Placement.Host one, Placement.Host other, String key) {
        return key.equals(Node.HOSTNAME_LABEL)
                ? one.equals(other)
                : one.label(key).isPresent() && one.label(key).equals(other.label(key));
    }
}
