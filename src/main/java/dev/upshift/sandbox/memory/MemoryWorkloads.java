package dev.upshift.sandbox.memory;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.EniConfig;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.LogLine;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.kube.Service;
import dev.upshift.model.kube.Workload;
import dev.upshift.port.PortException;
import dev.upshift.port.WorkloadPort;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Implements {@link WorkloadPort} for the in-memory cluster. Its CronJobs never run. */
record MemoryWorkloads(MemoryApi api, Evictions evictions, Map<ObjectRef, List<LogLine>> logs, Runnable settle)
        implements WorkloadPort {
    @Override
    public List<CronJob> cronJobs() {
        return api.reach().extras.cronJobs();
    }

    @Override
    public List<Service> services() {
        return api.reach().extras.services();
    }

    @Override
    public Map<String, String> readyEndpoints(ObjectRef ref) {
        return services().stream()
                .filter(service -> service.ref().equals(ref))
                .flatMap(service -> api.reach().pods.in(service.namespace()).stream()
                        .filter(stored -> stored.pod().isServing()
                                && Matching.selects(
                                        LabelSelector.of(service.selector()),
                                        stored.pod().labels())))
                .collect(Collectors.toMap(stored -> stored.pod().name(), StoredPod::address));
    }

    @Override
    public List<EniConfig> eniConfigs() {
        return api.reach().extras.eniConfigs();
    }

    @Override
    public boolean hasFargateLogging() {
        return api.reach().extras.fargateLogging();
    }

    @Override
    public List<String> mappedRoles() {
        return api.reach().extras.mappedRoles();
    }

    @Override
    public List<LogLine> errorsOf(ObjectRef pod, Instant since) {
        return api.reach().pods.named(requireNonNull(pod.namespace()), pod.name()).stream()
                .flatMap(stored -> logs.getOrDefault(stored.pod().controllerOrSelf(), List.of()).stream())
                .filter(line -> !line.at().isBefore(since))
                .toList();
    }

    @Override
    public void site(ObjectRef ref, PlacementPatch siting) {
        Store store = api.reach();
        if (ref.kind().equals(CronJob.KIND)) {
            if (cronJobs().stream().noneMatch(job -> job.ref().equals(ref))) {
                throw MemoryApi.notFound(ref);
            }
            store.extras = store.extras.with(cronJobs().stream()
                    .map(job -> !job.ref().equals(ref)
                            ? job
                            : new CronJob(
                                    job.namespace(),
                                    job.name(),
                                    job.owner(),
                                    job.podLabels(),
                                    siting.applyTo(job.template()),
                                    recordAfter(siting, job)))
                    .toList());
        } else {
            store.write(stored(ref).sited(siting, store.now));
            settle.run();
        }
    }

    static @Nullable PlacementPatch recordAfter(PlacementPatch siting, PodTemplateOwner before) {
        if (siting.platform() == null) {
            return before.leftFargate();
        }
        return siting.platform() == PlacementPatch.Platform.EC2 ? siting : null;
    }

    @Override
    public void setPace(ObjectRef deployment, Workload.Pace pace) {
        api.reach().write(stored(deployment).paced(pace));
        settle.run();
    }

    @Override
    public void createCanary(Canary canary) {
        Store store = api.reach();
        if (store.workloads.containsKey(canary.ref())) {
            throw new PortException(PortException.Kind.CONFLICT, canary.ref() + " exists already.", "Try again.");
        }
        PodSpec template = new PodSpec(
                List.of(canary.image()),
                Canary.REQUESTS,
                List.of(LabelSelector.of(canary.nodeSelector())),
                canary.tolerations(),
                List.of(),
                List.of(),
                List.of(),
                1,
                List.of(PodSpec.Mark.AVOIDS_FARGATE),
                List.of(),
                List.of(),
                null);
        Workload.Rollout rollout = new Workload.Rollout(
                Workload.Style.ROLLING,
                IntOrPercent.parse("25%"),
                IntOrPercent.parse("25%"),
                false,
                Workload.RolloutState.PROGRESSING);
        StoredWorkload stored = StoredWorkload.of(
                new Workload(
                        Workload.Kind.DEPLOYMENT,
                        canary.namespace(),
                        canary.name(),
                        Owner.UPSHIFT,
                        LabelSelector.of(Map.of(Canary.LABEL, canary.name())),
                        canary.podLabels(),
                        template,
                        rollout,
                        new Workload.Replicas(canary.replicas(), 0, 0),
                        null,
                        null),
                store.now);
        boolean resolves = store.pods.of(DefaultAddon.COREDNS.workload()).stream()
                .anyMatch(dns -> dns.pod().isServing());
        store.write(stored.crashing(canary.resolves() != null && !resolves));
        settle.run();
    }

    @Override
    public void deleteCanary(ObjectRef canary) {
        Store store = api.reach();
        StoredWorkload stored = store.workloads.get(canary);
        if (stored != null && stored.workload().podLabels().containsKey(Canary.LABEL)) {
            store.workloads.remove(canary);
            store.pods.of(canary).forEach(store::terminate);
            settle.run();
        }
    }

    @Override
    public Map<ObjectRef, String> evict(List<ObjectRef> pods) {
        Store store = api.reach();
        Map<ObjectRef, String> refused = new TreeMap<>();
        for (ObjectRef ref : pods) {
            store.pods
                    .named(requireNonNull(ref.namespace()), ref.name())
                    .filter(stored -> !stored.pod().terminating())
                    .ifPresent(stored -> evictions.evict(stored).ifPresent(why -> refused.put(ref, why)));
        }
        settle.run();
        return refused;
    }

    @Override
    public void relabel(String name, Map<String, String> set, List<String> remove) {
        api.reach().nodes.computeIfPresent(name, (unused, node) -> {
            Map<String, String> labels = new TreeMap<>(node.labels());
            labels.putAll(set);
            remove.forEach(labels::remove);
            return node.with(node.cordoned(), Map.copyOf(labels));
        });
    }

    private StoredWorkload stored(ObjectRef ref) {
        return Optional.ofNullable(api.reach().workloads.get(ref)).orElseThrow(() -> MemoryApi.notFound(ref));
    }
}
