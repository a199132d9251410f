package dev.upshift.proof;

import static java.util.stream.Collectors.toMap;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Target;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonBuild;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.ObjectPattern;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.planner.PlanInputs;
import dev.upshift.plan.planner.UpgradePlanner;
import dev.upshift.port.Ports;
import dev.upshift.proof.Scenario.Management;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.BudgetSpec;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.WorkloadSpec;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns a {@link Scenario} into a cluster to start from, with the settings and consents that its owner would give. */
final class Setup {
    private static final UpgradePlanner PLANNER = new UpgradePlanner(Catalog.bundled());
    private static final String CUSTOM_COREFILE = ".:53 {\n    ready\n    forward . 10.0.0.2\n}\n";

    /** No CoreDNS build of the sandbox fits both sides of it, so an insight objects to it. */
    private static final KubeVersion UNSPANNED_HOP = KubeVersion.parse("1.35");

    private final Scenario scenario;
    private final KubeVersion from;
    private final ClusterSpec spec;
    private final Map<String, Settings.Group> groupSettings = new TreeMap<>();
    private final List<Settings.Ownership> owners = new ArrayList<>();
    private final List<Consent> consents = new ArrayList<>();

    Setup(Scenario scenario) {
        this.scenario = scenario;
        this.from = scenario.journey().from();
        this.spec = ClusterSpec.cluster("shop", from.toString()).quirks(quirksOf(scenario));
        spec.with(GroupSpec.named("system").nodes(2));
        for (int index = 0; index < scenario.groups().size(); index++) {
            addGroup("group" + index, scenario.groups().get(index));
        }
        scenario.addons().forEach(this::addAddon);
        scenario.otherNodeLags().forEach(this::addNodes);
        addWebApp();
        addFargateApp();
        if (scenario.quirks().has(Quirk.INSIGHTS_ENFORCED)
                && from.hopsTo(scenario.journey().to()).contains(UNSPANNED_HOP)) {
            consents.add(new Consent(Consent.Kind.FORCE_INSIGHTS, UNSPANNED_HOP.toString()));
        }
    }

    /** Where EKS wants level nodes, letting them lag cannot work. {@link TrapsTest} and {@link ScalingGroupTest} have those refusals. */
    private static Quirks quirksOf(Scenario scenario) {
        return scenario.journey().strategy() == Strategy.SKEW
                ? scenario.quirks().without(Quirk.GROUPS_MUST_BE_LEVEL).without(Quirk.FARGATE_MUST_BE_LEVEL)
                : scenario.quirks();
    }

    ClusterSpec spec() {
        return spec;
    }

    List<Consent> consents() {
        return List.copyOf(consents);
    }

    Plan plan(Ports ports) {
        Snapshot snapshot = new Observer(new World(ports).ports(), new Target.SandboxDir("/sandbox")).snapshot();
        PlanInputs inputs =
                new PlanInputs(settings(), consents, LocalDate.ofInstant(snapshot.takenAt(), ZoneOffset.UTC));
        return PLANNER.plan(
                snapshot, scenario.journey().to(), scenario.journey().strategy(), inputs);
    }

    private Settings settings() {
        Map<Limit, Integer> limits =
                Stream.of(Limit.values()).collect(toMap(limit -> limit, limit -> scenario.parallel()));
        RunSettings run = new RunSettings(limits, Map.of(), List.of(), List.of(), List.of());
        return new Settings(new Settings.Addons(scenario.journey().builds(), Map.of()), groupSettings, owners, run);
    }

    private void addGroup(String name, Scenario.Group choice) {
        GroupSpec group = GroupSpec.named(name).nodes(choice.nodes()).version(behind(choice.lag()));
        Map<KubeVersion, Settings.ImageChoice> images = new TreeMap<>();
        switch (choice.kind()) {
            case PLAIN -> group.zones(1);
            case GPU -> group.gpu();
            case BOTTLEROCKET -> group.amiType("BOTTLEROCKET_x86_64");
            case MINIMAL_SURGE -> group.updateConfig(new UpdateConfig(null, 50, UpdateConfig.Strategy.MINIMAL));
            case LAUNCH_TEMPLATE -> group.launchTemplate();
            case TERRAFORM_OWNED ->
                owners.add(new Settings.Ownership(new ObjectPattern("Nodegroup/" + name), Owner.TERRAFORM));
            case CUSTOM_AMI, CUSTOM_TEMPLATE -> {
                group.customAmi("ami-0" + name);
                for (KubeVersion version :
                        from.previous().hopsTo(scenario.journey().to())) {
                    String ami = "ami-0000000000000" + version.major() + version.minor() + "0";
                    spec.ami(ami, version.toString());
                    if (choice.kind() == Scenario.GroupKind.CUSTOM_AMI) {
                        images.put(version, new Settings.ImageChoice(null, ami));
                    } else {
                        group.templateVersion(ami);
                        images.put(version, new Settings.ImageChoice(images.size() + 2L, null));
                    }
                }
            }
        }
        spec.with(group);
        groupSettings.put(name, new Settings.Group(choice.widened() ? 2 : null, images));
    }

    private void addAddon(String name, Scenario.AddonState state) {
        Optional<DefaultAddon> stock = DefaultAddon.named(name);
        if (state.management() == Management.ABSENT) {
            stock.ifPresent(spec::without);
            return;
        }
        AddonSpec addon = switch (state.management()) {
            case SELF_MANAGED, SELF_MANAGED_AND_EDITED -> AddonSpec.selfManaged(stock.orElseThrow());
            default -> AddonSpec.managed(name);
        };
        if (state.management() == Management.MANAGED_AND_EDITED
                || state.management() == Management.SELF_MANAGED_AND_EDITED) {
            edit(stock.orElseThrow(), addon);
        }
        if (stock.isEmpty()) {
            addon.role("arn:aws:iam::111122223333:role/csi")
                    .configurationValues("{\"controller\":{\"replicaCount\":2}}");
        }
        build(name, state.age()).ifPresent(build -> addon.version(build.toString()));
        spec.with(addon);
    }

    private static void edit(DefaultAddon which, AddonSpec addon) {
        switch (which) {
            case VPC_CNI -> addon.setting("env.WARM_IP_TARGET", "5").role("arn:aws:iam::111122223333:role/cni");
            case COREDNS -> addon.setting("corefile", CUSTOM_COREFILE);
            case KUBE_PROXY -> addon.setting("mode", "ipvs");
        }
    }

    private Optional<Version> build(String addon, Scenario.Age age) {
        if (age == Scenario.Age.DEFAULT) {
            return Optional.empty();
        }
        KubeVersion cluster = age == Scenario.Age.STALE ? from.previous() : from;
        Stream<Version> builds =
                Sandbox.of(ClusterSpec.cluster("offers", from.toString())).ports().eks().addonBuilds(addon).stream()
                        .filter(build -> build.fits(cluster))
                        .map(AddonBuild::version);
        return age == Scenario.Age.NEWEST
                ? builds.max(Comparator.naturalOrder())
                : builds.min(Comparator.naturalOrder());
    }

    private void addNodes(Compute compute, int lag) {
        switch (compute) {
            case SELF_MANAGED -> spec.selfManagedNodes(2, behind(lag));
            case HYBRID -> spec.hybridNodes(1, behind(lag));
            case KARPENTER -> spec.karpenterNodes("default", 2, behind(lag));
            default -> spec.autoModeNodes(2);
        }
    }

    private void addWebApp() {
        spec.with(
                WorkloadSpec.deployment("shop", "web").replicas(scenario.apps().replicas()));
        spec.loadBalancer("shop", "web", "web.elb.example.com");
        BudgetSpec budget = BudgetSpec.named("shop", "web");
        switch (scenario.apps().budget()) {
            case NONE -> {}
            case ONE_AWAY -> spec.with(budget);
            case ONE_STAYS -> spec.with(budget.minAvailable("1"));
            case HALF_AWAY -> spec.with(budget.maxUnavailable("50%"));
        }
    }

    private void addFargateApp() {
        Scenario.Fargate kind = scenario.apps().fargate();
        if (kind == Scenario.Fargate.NONE) {
            return;
        }
        WorkloadSpec worker = kind == Scenario.Fargate.STATEFUL_SET
                ? WorkloadSpec.statefulSet("jobs", "worker")
                : WorkloadSpec.deployment("jobs", "worker");
        if (kind == Scenario.Fargate.WITH_BUDGET) {
            spec.with(BudgetSpec.named("jobs", "worker"));
        }
        if (kind == Scenario.Fargate.WITH_EMPTY_DIR) {
            worker.emptyDir("scratch");
            consents.add(new Consent(Consent.Kind.ALLOW_RESTART, "jobs/worker"));
        }
        spec.fargateProfile("jobs", "jobs").with(worker);
    }

    private String behind(int lag) {
        return new KubeVersion(from.major(), from.minor() - lag).toString();
    }
}
