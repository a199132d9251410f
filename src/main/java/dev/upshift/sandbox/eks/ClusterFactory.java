package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.Subnet;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.sandbox.fleet.AddonWorkload;
import dev.upshift.sandbox.spec.AddonOffering;
import dev.upshift.sandbox.spec.Blueprint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Creates the simulated cluster that a blueprint describes. */
final class ClusterFactory {
    private static final Duration AGE = Duration.ofDays(200);
    private static final InstanceType OTHER_NODES =
            Hardware.instanceType("m6i.xlarge").orElseThrow();
    private static final AmiType OTHER_AMI = new AmiType("AL2023_x86_64_STANDARD");

    private ClusterFactory() {}

    static EksState stateOf(Blueprint blueprint) {
        Cluster cluster = new Cluster(
                blueprint.name(),
                "arn:aws:eks:%s:%s:cluster/%s".formatted(Blueprint.REGION, Blueprint.ACCOUNT, blueprint.name()),
                blueprint.start().minus(AGE),
                blueprint.version(),
                "eks.1",
                Status.ACTIVE,
                blueprint.subnets().stream().map(Subnet::id).toList(),
                List.of(),
                /* extendedSupport= */ true,
                has(blueprint, Compute.AUTO_MODE),
                has(blueprint, Compute.HYBRID),
                blueprint.tags(),
                /* ipv6= */ false);
        Snapshot.Capacity capacity =
                new Snapshot.Capacity(subnetsBeforeLaunches(blueprint), List.of(), blueprint.quotas());
        return new EksState(
                cluster,
                offeringsOf(blueprint),
                new EksState.Ec2(capacity, List.of(), blueprint.launchTemplates(), blueprint.amis(), List.of()),
                blueprint.nodegroups(),
                List.of(),
                blueprint.fargateProfiles(),
                List.of(),
                new EksState.Insights(blueprint.insights(), List.of(), null),
                EksState.Work.NONE,
                Map.of(),
                1,
                AccountResources.ofNodegroups(blueprint.groupDetails(), blueprint.templateDetails()));
    }

    private static Snapshot.Offerings offeringsOf(Blueprint blueprint) {
        List<AddonVersion> versions = new ArrayList<>(AddonPackage.allVersions());
        List<AddonSchema> schemas = new ArrayList<>();
        for (Blueprint.AddonChoice choice : blueprint.addons()) {
            AddonOffering offering = choice.offering();
            if (offering != null) {
                versions.removeIf(offered -> offered.addon().equals(choice.name()));
                versions.addAll(offering.versions());
                schemas.addAll(offering.schemas());
            }
        }
        return new Snapshot.Offerings(
                Catalog.bundled().calendar().clusterVersions(), versions, schemas, List.of(), List.of());
    }

    static void populate(Blueprint blueprint, Account account, Machines machines, NodegroupModel groups) {
        account.fleet.runControlPlane(blueprint.version());
        account.fleet.runFargate(blueprint.fargateProfiles(), blueprint.version());
        for (Nodegroup group : blueprint.nodegroups()) {
            String release =
                    groups.recommendedRelease(group.amiType(), group.version()).orElse(group.releaseVersion());
            Instance.Launch launch = new Instance.Launch(group.version(), release, group.launchTemplate());
            groups.store(group, launch, group.updateConfig());
            if (group.amiType().isCustom() && release != null) {
                account.amis.put(release, group.version());
            }
            for (int index = 0; index < group.scaling().desired(); index++) {
                machines.join(machines.launchInto(subnetOf(group, index), group, launch));
            }
        }
        machines.resetPeak();
        blueprint.otherNodes().forEach(nodes -> addNodes(nodes, blueprint, account));
        blueprint.addons().forEach(choice -> addAddon(choice, account));
        account.fleet.deploy(blueprint.contents());
    }

    private static void addNodes(Blueprint.OtherNodes nodes, Blueprint blueprint, Account account) {
        Map<String, String> labels = new TreeMap<>(
                switch (nodes.set().compute()) {
                    case AUTO_MODE -> Map.of(Node.COMPUTE_TYPE_LABEL, "auto", Node.NODEPOOL_LABEL, "general-purpose");
                    case HYBRID -> Map.of(Node.COMPUTE_TYPE_LABEL, "hybrid");
                    case KARPENTER ->
                        Map.of(Node.NODEPOOL_LABEL, requireNonNull(nodes.set().name()));
                    default -> Map.<String, String>of();
                });
        List<Node> made = new ArrayList<>();
        for (int index = 0; index < nodes.count(); index++) {
            labels.put(
                    Node.ZONE_LABEL,
                    blueprint.subnets().get(index % blueprint.subnets().size()).zone());
            made.add(Hardware.node(
                    account.nextNodeName(), OTHER_NODES, OTHER_AMI, nodes.kubelet(), labels, List.of(), account.now));
            account.fleet.join(made.get(index));
        }
        List<String> ids =
                made.stream().map(node -> Hardware.instanceId(node.name())).toList();
        String name = nodes.scalingGroup();
        if (name != null) {
            List<SelfManagedGroup.Member> members =
                    ids.stream().map(id -> new SelfManagedGroup.Member(id, 1L)).toList();
            SelfManagedGroup group = new SelfManagedGroup(
                    name, new Nodegroup.Scaling(1, nodes.count(), nodes.count()), "1", members, List.of());
            account.fleets.put(name, new AccountResources.Fleet(group, Blueprint.NODE_ROLE, made.get(0), Map.of()));
        } else if (nodes.set().compute() == Compute.SELF_MANAGED || nodes.set().compute() == Compute.KARPENTER) {
            ids.forEach(id -> account.looseMachines.add(new Machine(id, Blueprint.NODE_ROLE, null)));
        }
    }

    private static void addAddon(Blueprint.AddonChoice choice, Account account) {
        String name = choice.name();
        Version version = requireNonNullElseGet(
                choice.version(),
                () -> account.offerings.versionsOf(name).stream()
                        .filter(offered -> offered.defaultFor().contains(account.cluster.version()))
                        .findFirst()
                        .orElseThrow(() ->
                                new IllegalArgumentException("The sandbox offers no " + name + " for this cluster"))
                        .version());
        if (choice.managed()) {
            account.addons.put(
                    name,
                    new Addon(
                            name,
                            version,
                            Status.ACTIVE,
                            choice.configurationValues(),
                            choice.roleArn(),
                            choice.podIdentityAssociations(),
                            List.of()));
        }
        Map<String, JsonNode> custom = AddonPackage.settingsIn(name, choice.configurationValues());
        choice.edits().forEach(edit -> custom.put(edit.path(), edit.value()));
        AddonModel.workloadOf(name, version, choice.roleArn(), custom, Optional.empty())
                .map(addon -> new AddonWorkload(
                        name, addon.workload(), addon.image(), choice.owner(), addon.roleArn(), addon.settings()))
                .ifPresent(account.fleet::installAddon);
    }

    /** A blueprint gives the addresses that are free once its instances run. */
    private static List<Subnet> subnetsBeforeLaunches(Blueprint blueprint) {
        List<String> taken = blueprint.nodegroups().stream()
                .flatMap(group ->
                        IntStream.range(0, group.scaling().desired()).mapToObj(index -> subnetOf(group, index)))
                .toList();
        return blueprint.subnets().stream()
                .map(subnet -> subnet.plus(Collections.frequency(taken, subnet.id())))
                .toList();
    }

    private static String subnetOf(Nodegroup group, int index) {
        return group.subnetIds().get(index % group.subnetIds().size());
    }

    private static boolean has(Blueprint blueprint, Compute compute) {
        return blueprint.otherNodes().stream().anyMatch(nodes -> nodes.set().compute() == compute);
    }
}
