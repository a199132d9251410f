package dev.upshift.observe;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.aws.ClusterVersion;
import dev.upshift.model.controller.AmiChoice;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.MetricUse;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.model.kube.CronJob;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.PodTemplateOwner;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.port.PortException;
import dev.upshift.port.ReadPorts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads how the known components are installed, and for the controllers among them everything that affects their
 * upgrade.
 */
record ControllerReader(ReadPorts ports, Reads reads, Catalog catalog) {
    private static final String GATEWAY_API = "gateway.networking.k8s.io";

    ControllerState read(Snapshot snapshot, Supplier<List<CronJob>> cronJobs) {
        Collection<InstalledComponent> running = InstalledComponent.oldestIn(snapshot, catalog).values().stream()
                .filter(InstalledComponent::isWorkload)
                .toList();
        List<InstalledComponent> controllers = running.stream()
                .filter(found -> catalog.controllers().named(found.id()).isPresent())
                .toList();
        boolean karpenter = controllers.stream().anyMatch(found -> found.id().equals(Components.KARPENTER));
        Set<String> groups = new HashSet<>(Set.of(GATEWAY_API));
        catalog.controllers().controllers().values().forEach(controller -> groups.addAll(controller.crdGroups()));

        Supplier<List<Crd>> crds = reads.start(
                Source.Type.CRDS,
                () -> controllers.isEmpty()
                        ? List.of()
                        : ports.kube().crds().stream()
                                .filter(crd -> groups.contains(crd.group()))
                                .toList());
        Supplier<List<NodePool>> pools =
                reads.start(Source.Type.NODE_POOLS, karpenter ? ports.karpenter()::nodePools : List::of);
        Supplier<List<NodeClass>> classes =
                reads.start(Source.Type.NODE_POOLS, karpenter ? ports.karpenter()::nodeClasses : List::of);
        Supplier<List<MetricUse>> metrics =
                reads.start(Source.Type.METRIC_USES, karpenter ? ports.kube()::metricUses : List::of);
        Supplier<List<String>> reservations =
                reads.start(Source.Type.OPEN_RESERVATIONS, karpenter ? ports.ec2()::openReservations : List::of);
        List<Installation> installations = installationsOf(running, snapshot);
        List<ObjectRef> releases = Stream.concat(
                        installations.stream().map(Installation::release),
                        crds.get().stream().map(Crd::release))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<RolePermissions> roles = reads.each(controllers, found -> rolesOf(found, installations).stream());
        List<Installation> all = new ArrayList<>(installations);
        all.addAll(sourcesOfMovable(snapshot, cronJobs.get(), installations));
        List<ReleaseHistory> histories = reads.eachSource(
                Source.Type.RELEASE_HISTORY,
                releases,
                release -> Stream.of(ports.helmStorage().history(release)));
        List<NodeClass> published = withPublications(classes.get(), snapshot);
        return new ControllerState(
                all, histories, crds.get(), pools.get(), published, metrics.get(), roles, reservations.get());
    }

    /** A default add-on from git counts too, because its manual step names the same objects. */
    private List<Installation> installationsOf(Collection<InstalledComponent> components, Snapshot snapshot) {
        Map<String, ObjectRef> workloads = new LinkedHashMap<>();
        components.forEach(found -> workloads.put(found.id(), found.object()));
        snapshot.kubernetes().defaultAddons().stream()
                .filter(install -> install.owner().isGitOps())
                .forEach(install -> workloads.put(
                        install.addon().addonName(), install.addon().workload()));
        return reads.each(
                workloads.entrySet(),
                workload -> reads
                        .attempt(
                                Source.of(Source.Type.INSTALLATIONS, workload.getKey()),
                                () -> ports.kube().installation(workload.getValue()))
                        .flatMap(Function.identity())
                        .stream());
    }

    /**
     * A plan edits the workloads that run on Fargate or select certain nodes, and its manual step says where. That only makes the step
     * more exact, so a failure is not an unreadable source.
     */
    private List<Installation> sourcesOfMovable(Snapshot snapshot, List<CronJob> cronJobs, List<Installation> known) {
        boolean hasFargate = !snapshot.eks().fargateProfiles().isEmpty();
        Set<ObjectRef> movable = Stream.<PodTemplateOwner>concat(
                        snapshot.kubernetes().workloads().stream(), cronJobs.stream())
                .filter(owner -> owner.owner().isGitOps() && !owner.ref().is(ObjectKind.DAEMON_SET))
                .filter(owner -> hasFargate || selectsNodes(owner.template()))
                .map(PodTemplateOwner::ref)
                .filter(ref ->
                        known.stream().noneMatch(found -> found.workload().equals(ref)))
                .collect(Collectors.toSet());
        return movable.isEmpty()
                ? List.of()
                : PortException.ifReadable(() -> ports.kube().gitOpsInstallations(movable))
                        .orElse(List.of());
    }

    /** Most charts select the operating system, which keeps no pod on one node group. */
    private static boolean selectsNodes(PodSpec template) {
        return template.nodeTerms().stream()
                .flatMap(term -> term.requirements().stream())
                .anyMatch(requirement -> !requirement.key().equals("kubernetes.io/os"));
    }

    /** Asks AWS about each pinned alias and each later version. A failed lookup leaves the answer unknown. */
    private List<NodeClass> withPublications(List<NodeClass> classes, Snapshot snapshot) {
        List<KubeVersion> later = snapshot.offerings().clusterVersions().stream()
                .map(ClusterVersion::version)
                .filter(snapshot.cluster().version()::isBefore)
                .sorted()
                .toList();
        Map<AmiChoice.Alias, List<NodeClass.Publication>> answers = new HashMap<>();
        return classes.stream()
                .map(nodeClass -> nodeClass
                        .amis()
                        .alias()
                        .filter(AmiChoice.Alias::isPinned)
                        .map(alias -> answers.computeIfAbsent(
                                alias, unused -> reads.each(later, version -> lookUp(alias, version).stream())))
                        .filter(found -> !found.isEmpty())
                        .map(nodeClass::withPublished)
                        .orElse(nodeClass))
                .toList();
    }

    private Optional<NodeClass.Publication> lookUp(AmiChoice.Alias alias, KubeVersion version) {
        try {
            return alias.parameterFor(version)
                    .flatMap(ports.ssm()::publishesAmi)
                    .map(exists -> new NodeClass.Publication(version, exists));
        } catch (PortException e) {
            // The finding about the alias then says that it is unknown.
            return Optional.empty();
        }
    }

    private List<RolePermissions> rolesOf(InstalledComponent found, List<Installation> installations) {
        Source source = Source.of(Source.Type.CONTROLLER_ROLE, found.id());
        return installations.stream()
                .filter(installation -> installation.workload().equals(found.object()))
                .flatMap(installation -> reads.attempt(source, () -> permissionsOf(found, installation)).stream())
                .flatMap(Optional::stream)
                .toList();
    }

    /** Where a pod has both, the SDKs take the service account's role. */
    private Optional<RolePermissions> permissionsOf(InstalledComponent found, Installation installation) {
        ControllerReleases.Controller controller =
                catalog.controllers().named(found.id()).orElseThrow();
        Version version = found.version();
        List<String> actions = version == null
                ? List.of()
                : controller.actionsNeeded(
                        version, Collections.max(controller.minors().keySet()));
        if (actions.isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(installation.roleArn())
                .or(() -> ports.eks()
                        .podIdentityRole(
                                requireNonNull(installation.workload().namespace()), installation.serviceAccount()))
                .map(role -> ports.iam().simulate(installation.workload(), role, actions));
    }
}
