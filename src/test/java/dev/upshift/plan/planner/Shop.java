package dev.upshift.plan.planner;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Target;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.CapacityType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.Image;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.addon.AddonVersions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds snapshots by hand, so that a test decides every build and version. It starts with the default add-ons. */
public final class Shop {
    static final Instant NOW = Instant.parse("2026-12-01T09:00:00Z");
    public static final AmiType AL2023 = new AmiType("AL2023_x86_64_STANDARD");
    public static final String TEMPLATE = "lt-01";

    private static final List<Subnet> SUBNETS =
            List.of(new Subnet("a", "zone-a", 99), new Subnet("b", "zone-b", 99), new Subnet("c", "zone-c", 99));

    private final int version;
    private final List<Nodegroup> groups = new ArrayList<>();
    private final List<LaunchTemplateVersion> templates = new ArrayList<>();
    private final Map<String, Addon> addons = new TreeMap<>();
    private final Map<String, List<AddonVersion>> builds = new TreeMap<>();
    private final List<AddonInstall> installs = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();
    private final List<Pod> pods = new ArrayList<>();
    private final List<Workload> workloads = new ArrayList<>();
    private final List<DisruptionBudget> budgets = new ArrayList<>();
    private final List<Update> updates = new ArrayList<>();
    private final List<UnreadableSource> unread = new ArrayList<>();

    private Shop(int version) {
        this.version = version;
    }

    public static Shop at(int version) {
        Shop shop = new Shop(version);
        for (List<AddonVersion> offered : List.of(Offers.kubeProxy(), Offers.coreDns(), Offers.vpcCni())) {
            AddonVersion installed =
                    AddonVersions.defaultFor(offered, Offers.minor(version)).orElseThrow();
            shop.addon(installed.addon(), installed.version().toString()).offering(offered);
        }
        return shop;
    }

    public Shop offering(List<AddonVersion> offered) {
        builds.put(offered.get(0).addon(), offered);
        return this;
    }

    public Shop addon(String name, String build) {
        return addon(name, build, null);
    }

    public Shop addon(String name, String build, @Nullable String values) {
        addons.put(name, new Addon(name, Version.parse(build), Status.ACTIVE, values, null, List.of(), List.of()));
        return this;
    }

    public Shop without(DefaultAddon addon) {
        addons.remove(addon.addonName());
        return this;
    }

    public Shop selfManaged(DefaultAddon addon, String tag, Owner owner, AddonSetting... settings) {
        return without(addon).running(addon, tag, owner, settings);
    }

    public Shop running(DefaultAddon addon, String tag, Owner owner, AddonSetting... settings) {
        Image image = new Image("1.dkr.ecr.eu-west-1.amazonaws.com/eks/" + addon.addonName() + ":" + tag);
        installs.add(new AddonInstall(addon, image, owner, "arn:role/" + addon.addonName(), List.of(settings)));
        return this;
    }

    public Shop group(String name, int size) {
        return group(name, size, version, AL2023);
    }

    /** A custom group has the template versions 1 to 3, with ami-1 to ami-3; version 4 has no AMI. */
    public Shop group(String name, int size, int kubelet, AmiType type) {
        if (type.isCustom()) {
            IntStream.rangeClosed(1, 4)
                    .mapToObj(n -> new LaunchTemplateVersion(TEMPLATE, n, "", n == 4 ? null : "ami-" + n, null))
                    .forEach(templates::add);
        }
        groups.add(new Nodegroup(
                name,
                Status.ACTIVE,
                Offers.minor(kubelet),
                type.isCustom() ? "ami-1" : null,
                type,
                List.of(),
                CapacityType.ON_DEMAND,
                SUBNETS.stream().map(Subnet::id).toList(),
                new Nodegroup.Scaling(0, size + 1, size),
                UpdateConfig.EKS_DEFAULT,
                type.isCustom() ? new Nodegroup.Template(TEMPLATE, 1) : null,
                Map.of(),
                List.of(),
                List.of()));
        return nodes(size, kubelet, Map.of(Node.NODEGROUP_LABEL, name));
    }

    public Shop nodes(int count, int kubelet, Map<String, String> labels) {
        for (int made = 0; made < count; made++) {
            String name = "node-" + nodes.size();
            nodes.add(new Node(
                    name,
                    Offers.minor(kubelet),
                    true,
                    false,
                    NOW,
                    labels,
                    List.of(),
                    Resources.NONE,
                    58,
                    "",
                    "",
                    null));
        }
        return this;
    }

    public Shop nodes(int count, int kubelet, String computeType) {
        return nodes(count, kubelet, Map.of(Node.COMPUTE_TYPE_LABEL, computeType));
    }

    /** On the node that was added last. */
    public Shop pod(String name, @Nullable ObjectRef controller, String... emptyDirs) {
        PodSpec spec = new PodSpec(
                List.of(),
                Resources.NONE,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(emptyDirs),
                30,
                List.of(),
                List.of(),
                List.of(),
                null);
        String node = nodes.get(nodes.size() - 1).name();
        pods.add(new Pod("shop", name, Map.of(), controller, node, Pod.Phase.RUNNING, true, false, null, spec, 0));
        return this;
    }

    public Shop onFargate(WorkloadShape shape, int kubelet) {
        Workload workload = shape.toWorkload();
        workloads.add(workload);
        for (int replica = 0; replica < workload.replicas().desired(); replica++) {
            nodes(1, kubelet, "fargate").pod(workload.name() + "-" + pods.size(), workload.ref());
        }
        return this;
    }

    public Shop budget(String app, int minAvailable) {
        LabelSelector selector = LabelSelector.of(Map.of("app", app));
        budgets.add(new DisruptionBudget(
                "shop", app, selector, new IntOrPercent(minAvailable, false), null, false, 0, 0, 0, null));
        return this;
    }

    Shop upgraded(Duration ago) {
        Update.Params params = new Update.Params(Offers.minor(version), null, null, null);
        updates.add(new Update(
                "u",
                UpdateSubject.CLUSTER,
                Update.Type.VERSION_UPDATE,
                Update.State.SUCCESSFUL,
                params,
                NOW.minus(ago),
                List.of()));
        return this;
    }

    public Shop unread(Source source, String permission) {
        unread.add(new UnreadableSource(source, "access denied", permission));
        return this;
    }

    Snapshot snapshot() {
        Cluster cluster = new Cluster(
                "shop",
                "arn:aws:eks:eu-west-1:111122223333:cluster/shop",
                Instant.EPOCH,
                Offers.minor(version),
                "eks.1",
                Status.ACTIVE,
                List.of("a", "b"),
                List.of(),
                false,
                false,
                false,
                Map.of(),
                false);
        return new Snapshot(
                NOW,
                new Target.Eks("shop", "eu-west-1", null, null),
                new Snapshot.Eks(
                        cluster, groups, List.copyOf(addons.values()), List.of(), updates, List.of(), templates),
                offerings(),
                new Snapshot.Capacity(SUBNETS, List.of(), List.of()),
                new Snapshot.Kubernetes(
                        cluster.version(), nodes, pods, workloads, budgets, List.of(), List.of(), installs),
                Inventory.EMPTY,
                unread,
                null);
    }

    private Snapshot.Offerings offerings() {
        List<KubeVersion> versions = Offers.minor(Offers.OLDEST).upgradesTo(Offers.minor(Offers.NEWEST));
        List<AddonVersion> all = builds.values().stream().flatMap(List::stream).toList();
        return new Snapshot.Offerings(
                ifRead(
                        Source.Type.CLUSTER_VERSIONS,
                        versions.stream().map(each -> new ClusterVersion(each, null, null, null))),
                all,
                ifRead(
                        Source.Type.ADDON_SCHEMA,
                        all.stream().map(build -> new AddonSchema(build.addon(), build.version(), Offers.schema()))),
                ifRead(
                        Source.Type.AMI_RELEASES,
                        versions.stream().map(each -> new AmiRelease(AL2023, each, each + ".9-20261026"))),
                List.of());
    }

    private <T> List<T> ifRead(Source.Type type, Stream<T> items) {
        return unread.stream().anyMatch(entry -> entry.source().type() == type) ? List.of() : items.toList();
    }
}
