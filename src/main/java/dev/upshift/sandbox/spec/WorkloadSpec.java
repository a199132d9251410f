package dev.upshift.sandbox.spec;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Toleration;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.kube.Workload;
import dev.upshift.sandbox.fleet.NewObjects;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workload or a bare pod, labelled {@code app=NAME}. Unless told otherwise it has two small replicas. */
public final class WorkloadSpec {
    private static final long MIB = 1024 * 1024;

    private final Workload.@Nullable Kind kind;
    private final String namespace;
    private final String name;
    private final Map<String, String> labels = new TreeMap<>();
    private final Map<String, String> nodeSelector = new TreeMap<>();
    private final List<Toleration> tolerations = new ArrayList<>();
    private final List<PodSpec.AntiAffinity> antiAffinity = new ArrayList<>();
    private final List<String> claims = new ArrayList<>();
    private final List<String> emptyDirs = new ArrayList<>();
    private final List<String> hostPorts = new ArrayList<>();
    private Image image;
    private Resources requests = new Resources(100, 128 * MIB, 0);
    private Owner owner = Owner.UPSHIFT;
    private Workload.Style style = Workload.Style.ROLLING;
    private int replicas = 2;
    private Workload.@Nullable Pace pace;
    private boolean paused;
    private @Nullable ObjectRef controller;
    private boolean zonalVolumes;

    private WorkloadSpec(Workload.@Nullable Kind kind, String namespace, String name) {
        this.kind = kind;
        this.namespace = namespace;
        this.name = name;
        image = new Image("registry.example/" + namespace + "/" + name + ":1.0.0");
        labels.put("app", name);
    }

    public static WorkloadSpec deployment(String namespace, String name) {
        return new WorkloadSpec(Workload.Kind.DEPLOYMENT, namespace, name);
    }

    public static WorkloadSpec statefulSet(String namespace, String name) {
        return new WorkloadSpec(Workload.Kind.STATEFUL_SET, namespace, name);
    }

    public static WorkloadSpec daemonSet(String namespace, String name) {
        return new WorkloadSpec(Workload.Kind.DAEMON_SET, namespace, name);
    }

    /** A bare pod is not recreated after it is evicted. */
    public static WorkloadSpec barePod(String namespace, String name) {
        return new WorkloadSpec(null, namespace, name);
    }

    /** One pod of a Job, an operator or another controller that the sandbox has no object for. */
    public static WorkloadSpec podOf(ObjectRef controller, String name) {
        WorkloadSpec pod = new WorkloadSpec(null, requireNonNull(controller.namespace()), name);
        pod.controller = controller;
        return pod;
    }

    public WorkloadSpec replicas(int count) {
        replicas = count;
        return this;
    }

    public WorkloadSpec image(String reference) {
        image = new Image(reference);
        return this;
    }

    public WorkloadSpec label(String key, String value) {
        labels.put(key, value);
        return this;
    }

    public WorkloadSpec requests(long cpuMillis, long memoryMib) {
        requests = new Resources(cpuMillis, memoryMib * MIB, requests.gpus());
        return this;
    }

    /** Asks for one GPU, and tolerates the taint of GPU nodes. */
    public WorkloadSpec gpu() {
        requests = new Resources(requests.cpuMillis(), requests.memoryBytes(), 1);
        return tolerating("nvidia.com/gpu");
    }

    public WorkloadSpec nodeSelector(String key, String value) {
        nodeSelector.put(key, value);
        return this;
    }

    public WorkloadSpec onNodegroup(String group) {
        return nodeSelector(Node.NODEGROUP_LABEL, group);
    }

    public WorkloadSpec tolerating(String taintKey) {
        tolerations.add(Toleration.of(taintKey));
        return this;
    }

    public WorkloadSpec toleratingEverything() {
        tolerations.add(Toleration.EVERY_TAINT);
        return this;
    }

    /** Required anti-affinity between its own pods, by a node label such as {@code kubernetes.io/hostname}. */
    public WorkloadSpec onePer(String topologyKey) {
        antiAffinity.add(new PodSpec.AntiAffinity(selector(), topologyKey));
        return this;
    }

    /** Required anti-affinity to the pods labelled {@code app=APP} of a namespace, by node. */
    public WorkloadSpec awayFrom(String otherNamespace, String app) {
        antiAffinity.add(new PodSpec.AntiAffinity(
                LabelSelector.of(Map.of("app", app)), Node.HOSTNAME_LABEL, List.of(otherNamespace), false));
        return this;
    }

    public WorkloadSpec hostPort(int port) {
        hostPorts.add(port + "/TCP");
        return this;
    }

    public WorkloadSpec claim(String claim) {
        claims.add(claim);
        return this;
    }

    /** Gives each replica of a StatefulSet the PVC {@code data-NAME-ORDINAL}, in one zone after another. */
    public WorkloadSpec zonalVolumes() {
        zonalVolumes = true;
        return this;
    }

    public WorkloadSpec emptyDir(String volume) {
        emptyDirs.add(volume);
        return this;
    }

    public WorkloadSpec ownedBy(Owner tool) {
        owner = tool;
        return this;
    }

    public WorkloadSpec rollout(Workload.Style rolloutStyle) {
        style = rolloutStyle;
        return this;
    }

    public WorkloadSpec pace(String maxUnavailable, String maxSurge) {
        pace = new Workload.Pace(IntOrPercent.parse(maxUnavailable), IntOrPercent.parse(maxSurge));
        return this;
    }

    public WorkloadSpec paused() {
        paused = true;
        return this;
    }

    Optional<Workload> toWorkload() {
        if (kind == null) {
            return Optional.empty();
        }
        boolean deployment = kind == Workload.Kind.DEPLOYMENT;
        Workload.Pace own = requireNonNullElse(
                pace,
                new Workload.Pace(
                        IntOrPercent.parse(deployment ? "25%" : "1"), IntOrPercent.parse(deployment ? "25%" : "0")));
        Workload.Rollout rollout = new Workload.Rollout(
                style, own.maxUnavailable(), own.maxSurge(), paused, Workload.RolloutState.PROGRESSING);
        return Optional.of(NewObjects.workload(
                kind.named(namespace, name), owner, selector(), Map.copyOf(labels), podSpec(), rollout, replicas));
    }

    /** With this for its pod template. */
    public CronJob asCronJob() {
        return new CronJob(namespace, name, owner, Map.copyOf(labels), podSpec(), null);
    }

    Optional<Pod> toBarePod() {
        return kind != null
                ? Optional.empty()
                : Optional.of(Pod.pending(namespace, name, Map.copyOf(labels), controller, podSpec()));
    }

    List<VolumeClaim> toClaims(List<Subnet> subnets) {
        return IntStream.range(0, zonalVolumes ? replicas : 0)
                .mapToObj(ordinal -> VolumeClaim.boundIn(
                        subnets.get(ordinal % subnets.size()).zone(), namespace, "data-" + name + "-" + ordinal))
                .toList();
    }

    private LabelSelector selector() {
        return LabelSelector.of(Map.of("app", name));
    }

    private PodSpec podSpec() {
        return new PodSpec(
                List.of(image),
                requests,
                nodeSelector.isEmpty() ? List.of() : List.of(LabelSelector.of(nodeSelector)),
                List.copyOf(tolerations),
                List.copyOf(antiAffinity),
                List.copyOf(claims),
                List.copyOf(emptyDirs),
                30,
                List.of(),
                List.of(),
                List.copyOf(hostPorts),
                null);
    }
}
