package dev.upshift.policy.scheduling;

import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.VolumeClaim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Decides whether a pod may run on a node, and whether there is room. Spread constraints, pod affinity and limits on
 * attached volumes are not modelled.
 */
public final class Placement {
    private static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", Taint.Effect.NO_SCHEDULE);

    private final Map<String, VolumeClaim> claims = new HashMap<>();

    /** A node, or one yet to be launched, with the pods that it has and is being given. */
    public static final class Host {
        private final Map<String, String> labels;
        private final List<Taint> taints;
        private final Map<String, Long> others;
        private final List<String> portsInUse = new ArrayList<>();
        private long cpuMillis;
        private long memoryBytes;
        private int gpus;
        private int pods;

        private Host(Node node, Map<String, String> labels, List<Taint> taints) {
            this.labels = labels;
            this.taints = taints;
            cpuMillis = node.allocatable().cpuMillis();
            memoryBytes = node.allocatable().memoryBytes();
            gpus = node.allocatable().gpus();
            pods = node.maxPods();
            others = new HashMap<>(node.allocatable().others());
        }

        public static Host of(Node node, Stream<Pod> running) {
            Host host = new Host(node, node.labels(), node.taints());
            running.forEach(host::take);
            return host;
        }

        /** A new node like this one: it has another name, and none of the taints that conditions bring. */
        public static Host replacing(Node node, Stream<Pod> daemons) {
            Map<String, String> labels = new HashMap<>(node.labels());
            labels.put(Node.HOSTNAME_LABEL, "(new)");
            Host host = new Host(
                    node,
                    labels,
                    node.taints().stream()
                            .filter(taint -> !taint.key().startsWith("node.kubernetes.io/"))
                            .toList());
            daemons.forEach(host::take);
            return host;
        }

        public void take(Pod pod) {
            add(pod.spec().requests(), -1);
            portsInUse.addAll(pod.spec().hostPorts());
        }

        public void giveBack(Pod pod) {
            add(pod.spec().requests(), 1);
            pod.spec().hostPorts().forEach(portsInUse::remove);
        }

        public boolean hasRoomFor(Pod pod) {
            Resources asked = pod.spec().requests();
            return pods > 0
                    && asked.cpuMillis() <= Math.max(0, cpuMillis)
                    && asked.memoryBytes() <= Math.max(0, memoryBytes)
                    && asked.gpus() <= Math.max(0, gpus)
                    && hasOthers(asked)
                    && Collections.disjoint(portsInUse, pod.spec().hostPorts());
        }

        private boolean hasOthers(Resources asked) {
            return others.isEmpty()
                    || asked.others().entrySet().stream()
                            .allMatch(one -> one.getValue() <= Math.max(0, others.getOrDefault(one.getKey(), 0L)));
        }

        public Optional<String> label(String key) {
            return Optional.ofNullable(labels.get(key));
        }

        private void add(Resources resources, int times) {
            cpuMillis += times * resources.cpuMillis();
            memoryBytes += times * resources.memoryBytes();
            gpus += times * resources.gpus();
            pods += times;
            resources
                    .others()
                    .forEach((name, amount) -> others.computeIfPresent(name, (unused, free) -> free + times * amount));
        }
    }

    public Placement(List<VolumeClaim> volumeClaims) {
        volumeClaims.forEach(claim -> claims.put(claim.namespace() + "/" + claim.name(), claim));
    }

    public static boolean toleratesCordon(PodSpec spec) {
        return tolerates(spec, CORDON);
    }

    public Stream<VolumeClaim> claimsOf(Pod pod) {
        return pod.spec().claims().stream()
                .flatMap(name -> Stream.ofNullable(claims.get(pod.namespace() + "/" + name)));
    }

    /** By selectors, node affinity, taints and the zones of its volumes. */
    public boolean suits(Host host, Pod pod) {
        PodSpec spec = pod.spec();
        return (spec.nodeTerms().isEmpty()
                        || spec.nodeTerms().stream().anyMatch(term -> Selectors.matches(term, host.labels)))
                && host.taints.stream()
                        .allMatch(taint -> taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE || tolerates(spec, taint))
                && claimsOf(pod)
                        .allMatch(claim -> claim.zone() == null
                                || host.label(Node.ZONE_LABEL)
                                        .orElse(claim.zone())
                                        .equals(claim.zone()));
    }

    private static boolean tolerates(PodSpec spec, Taint taint) {
        return spec.tolerations().stream()
                .anyMatch(toleration -> (toleration.key() == null
                                || toleration.key().equals(taint.key()))
                        && (toleration.value() == null || toleration.value().equals(taint.value()))
                        && (toleration.effect() == null || toleration.effect() == taint.effect()));
    }
}
