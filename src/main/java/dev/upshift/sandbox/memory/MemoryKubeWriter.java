package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Interception.Write;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.fleet.NewObjects;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Adds the Kubernetes calls that change objects. */
final class MemoryKubeWriter extends MemoryApi implements KubePort.Writer {
    private final MemoryFleet fleet;

    MemoryKubeWriter(
            Store store, Controllers controllers, Evictions evictions, SandboxBehaviour conditions, MemoryFleet fleet) {
        super(store, controllers, evictions, conditions);
        this.fleet = fleet;
    }

    @Override
    public void cordon(List<String> nodes, String mark) {
        nodes.forEach(name -> setCordon(name, mark));
    }

    @Override
    public void uncordon(List<String> nodes) {
        nodes.forEach(name -> setCordon(name, null));
        fleet.settle();
    }

    private void setCordon(String name, @Nullable String mark) {
        reach().nodes.computeIfPresent(name, (unused, node) -> {
            admit(Write.NODE, null, node.labels());
            Map<String, String> labels = new TreeMap<>(node.labels());
            labels.compute(Node.CORDON_MARK, (key, old) -> mark);
            return node.with(mark != null, Map.copyOf(labels));
        });
    }

    @Override
    public void relabel(String name, Map<String, String> set, List<String> remove) {
        reach().nodes.computeIfPresent(name, (unused, node) -> {
            Map<String, String> labels = new TreeMap<>(node.labels());
            labels.putAll(set);
            remove.forEach(labels::remove);
            return node.with(node.cordoned(), Map.copyOf(labels));
        });
    }

    @Override
    public void setCanaryMark(String node, boolean marked) {
        relabel(
                node,
                marked ? Map.of(Node.CANARY_MARK, "true") : Map.of(),
                marked ? List.of() : List.of(Node.CANARY_MARK));
    }

    @Override
    public void setTaint(List<String> nodes, Taint taint, boolean present) {
        nodes.forEach(name -> reach().nodes.computeIfPresent(name, (unused, node) -> {
            admit(Write.NODE, null, node.labels());
            Stream<Taint> others =
                    node.taints().stream().filter(other -> !other.key().equals(taint.key()));
            return node.withTaints(Stream.concat(others, present ? Stream.of(taint) : Stream.empty())
                    .toList());
        }));
    }

    @Override
    public void deleteNodes(List<String> names) {
        names.forEach(name -> {
            fleet.node(name).ifPresent(node -> admit(Write.NODE, null, node.labels()));
            fleet.remove(name);
        });
    }

    @Override
    public Map<ObjectRef, String> evict(List<ObjectRef> pods) {
        Store store = reach();
        Map<ObjectRef, String> refused = new TreeMap<>();
        for (ObjectRef ref : pods) {
            store.pods
                    .named(requireNonNull(ref.namespace()), ref.name())
                    .filter(stored -> !stored.pod().terminating())
                    .ifPresent(stored -> evictions.evict(stored).ifPresent(why -> refused.put(ref, why)));
        }
        fleet.settle();
        return refused;
    }

    @Override
    public void deletePods(List<ObjectRef> pods) {
        pods.forEach(pod -> reach().pods
                .named(requireNonNull(pod.namespace()), pod.name())
                .ifPresent(stored -> {
                    admit(Write.POD_DELETION, pod.namespace(), stored.pod().labels());
                    store.terminate(stored);
                }));
        fleet.settle();
    }

    @Override
    public void scale(ObjectRef ref, int replicas) {
        StoredWorkload scaled = stored(ref);
        admit(Write.SCALING, ref.namespace(), scaled.workload().podLabels());
        store.write(scaled.scaled(replicas));
        store.pods.of(ref).stream()
                .filter(stored -> stored.pod().isActive())
                .skip(replicas)
                .forEach(store::terminate);
        fleet.settle();
    }

    @Override
    public void restart(ObjectRef ref, String mark, Instant at) {
        StoredWorkload stored = stored(ref);
        Workload workload = stored.workload();
        if (workload.rollout().paused()) {
            throw new PortException(
                    PortException.Kind.REFUSED, ref + " is paused, so it cannot be restarted.", "Resume it first.");
        }
        store.write(stored.revised(workload.template(), workload.replicas().desired(), mark, store.now));
        fleet.settle();
    }

    @Override
    public void setPlacement(ObjectRef ref, PlacementPatch placement) {
        Store store = reach();
        if (ref.is(ObjectKind.CRON_JOB)) {
            if (cronJobs().stream().noneMatch(job -> job.ref().equals(ref))) {
                throw notFound(ref);
            }
            store.extras = store.extras.with(cronJobs().stream()
                    .map(job -> !job.ref().equals(ref)
                            ? job
                            : new CronJob(
                                    job.namespace(),
                                    job.name(),
                                    job.owner(),
                                    job.podLabels(),
                                    placement.applyTo(job.template()),
                                    recordAfter(placement, job)))
                    .toList());
        } else {
            store.write(stored(ref).withPlacement(placement, store.now));
            fleet.settle();
        }
    }

    static @Nullable PlacementPatch recordAfter(PlacementPatch placement, PodTemplateOwner before) {
        if (placement.platform() == null) {
            return before.leftFargate();
        }
        return placement.platform() == PlacementPatch.Platform.EC2 ? placement : null;
    }

    @Override
    public void setRolloutStrategy(ObjectRef deployment, Workload.Pace pace) {
        reach().write(stored(deployment).withRolloutStrategy(pace));
        fleet.settle();
    }

    @Override
    public void createCanary(Canary canary) {
        Store store = reach();
        if (store.workloads.containsKey(canary.ref())) {
            throw new PortException(PortException.Kind.CONFLICT, canary.ref() + " exists already.", "Try again.");
        }
        PodSpec template = NewObjects.podSpec(canary.image(), Canary.REQUESTS, canary.tolerations(), 1)
                .withPlacement(List.of(LabelSelector.of(canary.nodeSelector())), List.of(PodSpec.Mark.AVOIDS_FARGATE));
        Workload.Rollout rollout = NewObjects.rollingUpdate("25%", "25%");
        LabelSelector selector = LabelSelector.of(Map.of(Canary.LABEL, canary.name()));
        Workload workload = NewObjects.workload(
                canary.ref(), Owner.UPSHIFT, selector, canary.podLabels(), template, rollout, canary.replicas());
        StoredWorkload stored = StoredWorkload.of(workload, store.now);
        boolean resolves = store.pods.of(DefaultAddon.COREDNS.workload()).stream()
                .anyMatch(dns -> dns.pod().isServing());
        store.write(stored.crashing(canary.resolves() != null && !resolves));
        fleet.settle();
    }

    @Override
    public void deleteCanary(ObjectRef canary) {
        Store store = reach();
        StoredWorkload stored = store.workloads.get(canary);
        if (stored != null && stored.workload().podLabels().containsKey(Canary.LABEL)) {
            store.workloads.remove(canary);
            store.pods.of(canary).forEach(store::terminate);
            fleet.settle();
        }
    }

    @Override
    public void setFailsClosed(ObjectRef configuration, String webhook, boolean closed) {
        if (closed) {
            reach().openWebhooks.remove(webhook);
        } else {
            reach().openWebhooks.add(webhook);
        }
    }

    @Override
    public void adoptCrd(String name, ObjectRef release) {
        Map<String, Crd> crds = reach().controllers.crds;
        crds.computeIfPresent(
                name,
                (unused, crd) -> new Crd(
                        name, Owner.HELM, release, crd.storedVersions(), crd.convertsByWebhook(), crd.version()));
    }

    @Override
    public void applyCrd(JsonNode definition, Version release) {
        Map<String, Crd> crds = reach().controllers.crds;
        crds.computeIfPresent(
                definition.at("/metadata/name").asString(),
                (name, crd) -> new Crd(
                        name, crd.owner(), crd.release(), crd.storedVersions(), crd.convertsByWebhook(), release));
    }

    private StoredWorkload stored(ObjectRef ref) {
        return Optional.ofNullable(reach().workloads.get(ref)).orElseThrow(() -> notFound(ref));
    }
}
