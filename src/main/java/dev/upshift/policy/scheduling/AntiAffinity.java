package dev.upshift.policy.scheduling;

import static java.util.stream.Collectors.toSet;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Required anti-affinity, which works both ways: a pod also keeps off the hosts whose pods do not want it near. */
final class AntiAffinity {
    private final Map<String, List<Resident>> byNamespace = new HashMap<>();

    /** Those with terms, by each namespace that a term looks at. */
    private final Map<String, List<Resident>> watching = new HashMap<>();

    private static final String ALL_NAMESPACES = "*";

    private record Resident(Pod pod, Placement.Host host) {}

    /** All the hosts that share a value of a topology key. */
    private record Domain(String key, Object value) {}

    public void add(Pod pod, Placement.Host host) {
        listsOf(pod).forEach(list -> list.add(new Resident(pod, host)));
    }

    public void remove(Pod pod, Placement.Host host) {
        listsOf(pod).forEach(list -> list.remove(list.lastIndexOf(new Resident(pod, host))));
    }

    /** @param emptied hosts whose pods are leaving too, and so do not count */
    public Predicate<Placement.Host> admitting(Pod pod, Predicate<Placement.Host> emptied) {
        Set<Domain> barred = new HashSet<>();
        for (PodSpec.AntiAffinity term : pod.spec().antiAffinity()) {
            byNamespace.entrySet().stream()
                    .filter(namespace -> term.reaches(pod.namespace(), namespace.getKey()))
                    .flatMap(namespace -> namespace.getValue().stream())
                    .filter(other -> !emptied.test(other.host())
                            && Selectors.matches(term.pods(), other.pod().labels()))
                    .forEach(other -> domainOf(other.host(), term.topologyKey()).ifPresent(barred::add));
        }
        Stream.of(pod.namespace(), ALL_NAMESPACES)
                .flatMap(namespace -> watching.getOrDefault(namespace, List.of()).stream())
                .filter(other -> !emptied.test(other.host()))
                .forEach(other -> other.pod().spec().antiAffinity().stream()
                        .filter(term -> term.reaches(other.pod().namespace(), pod.namespace())
                                && Selectors.matches(term.pods(), pod.labels()))
                        .forEach(term ->
                                domainOf(other.host(), term.topologyKey()).ifPresent(barred::add)));
        Set<String> keys = barred.stream().map(Domain::key).collect(toSet());
        return host ->
                keys.stream().flatMap(key -> domainOf(host, key).stream()).noneMatch(barred::contains);
    }

    private List<List<Resident>> listsOf(Pod pod) {
        List<List<Resident>> lists =
                new ArrayList<>(List.of(byNamespace.computeIfAbsent(pod.namespace(), unused -> new ArrayList<>())));
        for (PodSpec.AntiAffinity term : pod.spec().antiAffinity()) {
            boolean ownOnly = !term.allNamespaces() && term.namespaces().isEmpty();
            lists.add(
                    watching.computeIfAbsent(ownOnly ? pod.namespace() : ALL_NAMESPACES, unused -> new ArrayList<>()));
        }
        return lists;
    }

    /** Hosts that are yet to be launched have no names to tell them apart by. */
    private static Optional<Domain> domainOf(Placement.Host host, String key) {
        return key.equals(Node.HOSTNAME_LABEL)
                ? Optional.of(new Domain(key, host))
                : host.label(key).map(value -> new Domain(key, value));
    }
}
