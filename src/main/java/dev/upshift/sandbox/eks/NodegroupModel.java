package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.AmiRelease;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateConfig;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.port.EksPort;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Timing;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Simulates how EKS describes managed node groups, and which updates it accepts. {@link NodegroupUpdateModel} carries
 * out an update.
 */
record NodegroupModel(Account account, Machines machines) {
    private static final List<String> ISSUES_THAT_ALLOW_UPDATES = List.of(
            "AsgInstanceLaunchFailures",
            "InstanceLimitExceeded",
            "InsufficientFreeAddresses",
            "ClusterUnreachable",
            "Ec2LaunchTemplateVersionMismatch");

    /** A group's sizes are raised for as long as it has more instances than were asked for. */
    Optional<Nodegroup> describe(String name) {
        return Optional.ofNullable(account.nodegroups.get(name)).map(group -> {
            Nodegroup.Scaling size = group.scaling();
            int extra = account.resizing.contains(name)
                    ? 0
                    : Math.max(0, machines.of(name).size() - size.desired());
            Status status = account.updates
                    .running(UpdateSubject.nodegroup(name))
                    .map(update -> account.statusDuring(update, group.status()))
                    .orElse(group.status());
            int desired = account.staleSizes.getOrDefault(name, size.desired()) + extra;
            return group.withStatus(
                    status, new Nodegroup.Scaling(size.min(), size.max() + extra, desired), group.healthIssues());
        });
    }

    String startVersionUpdate(EksPort.NodegroupVersionRequest request) {
        Nodegroup group = requireIdle(request.nodegroup());
        if (group.status() == Status.DEGRADED
                && !group.healthIssues().stream().map(Issue::code).allMatch(ISSUES_THAT_ALLOW_UPDATES::contains)) {
            throw AwsRefusals.invalid("Nodegroup health has issues other than " + ISSUES_THAT_ALLOW_UPDATES);
        }
        Nodegroup.Template template = templateFor(group, request.launchTemplate());
        if (group.amiType().isCustom() && (request.version() != null || request.releaseVersion() != null)) {
            throw AwsRefusals.invalid("You cannot specify the version or the release version with a custom AMI");
        }
        KubeVersion version = requireNonNullElse(request.version(), account.cluster.version());
        Instance.Launch launch = group.amiType().isCustom()
                ? customLaunch(template)
                : eksLaunch(group, version, request.releaseVersion(), template);
        Update.Params params = new Update.Params(
                group.amiType().isCustom() ? null : launch.kubelet(),
                launch.release(),
                template == null ? null : template.version(),
                null);
        String id = account.startUpdate(UpdateSubject.nodegroup(group.name()), Update.Type.VERSION_UPDATE, params)
                .id();
        account.groupJobs.put(group.name(), EksState.GroupJob.ofVersion(id, group.name(), launch, request.force()));
        account.resizing.remove(group.name());
        machines.adoptPools(group.name());
        outdateCordoned(group, launch);
        return id;
    }

    /**
     * Each update has its own launch template version, so a rollback also replaces the nodes that a failed update
     * cordoned.
     */
    private void outdateCordoned(Nodegroup group, Instance.Launch launch) {
        machines.of(group.name()).stream()
                .filter(instance -> instance.launch().equals(launch)
                        && account.fleet
                                .node(instance.name())
                                .filter(Node::cordoned)
                                .isPresent())
                .forEach(instance -> machines.put(
                        instance.withLaunch(new Instance.Launch(launch.kubelet(), null, launch.template()))));
    }

    String startConfigChange(String name, UpdateConfig config) {
        requireWithinMaximum(config, requireIdle(name).scaling());
        if (config.maxUnavailable() != null && config.maxUnavailablePercentage() != null) {
            throw AwsRefusals.invalid("Only one of maxUnavailable and maxUnavailablePercentage can be given");
        }
        String id = account.startUpdate(UpdateSubject.nodegroup(name), Update.Type.CONFIG_UPDATE, Update.Params.NONE)
                .id();
        account.groupJobs.put(name, EksState.GroupJob.ofConfig(id, name, config));
        return id;
    }

    String startResizing(String name, Nodegroup.Scaling sizes) {
        Nodegroup group = requireIdle(name);
        if (sizes.max() < 1 || sizes.min() > sizes.desired() || sizes.desired() > sizes.max()) {
            throw AwsRefusals.invalid("maxSize must be at least 1, and desiredSize between minSize and maxSize");
        }
        requireWithinMaximum(group.updateConfig(), sizes);
        String id = account.startUpdate(UpdateSubject.nodegroup(name), Update.Type.CONFIG_UPDATE, Update.Params.NONE)
                .id();
        machines.adoptPools(name);
        account.groupJobs.put(name, EksState.GroupJob.ofSizes(id, name, sizes));
        return id;
    }

    static void requireWithinMaximum(UpdateConfig config, Nodegroup.Scaling sizes) {
        if (requireNonNullElse(config.maxUnavailable(), 1) > sizes.max()) {
            throw AwsRefusals.invalid("max-unavailable must be within the range 1 and max size of the node group");
        }
    }

    /** Cluster Autoscaler sets the Auto Scaling group's capacity. EKS reports the old size until its next scaling update. */
    void autoscale(String name, int desired) {
        Nodegroup group = requireIdle(name);
        Nodegroup.Scaling sizes = group.scaling();
        account.staleSizes.putIfAbsent(name, sizes.desired());
        machines.adoptPools(name);
        store(group, launchOf(group), group.updateConfig(), new Nodegroup.Scaling(sizes.min(), sizes.max(), desired));
        account.resizing.add(name);
    }

    void advance() {
        for (EksState.GroupJob job : List.copyOf(account.groupJobs.values())) {
            Nodegroup group = requireNonNull(account.nodegroups.get(job.group()));
            if (job.launch() != null) {
                advanceVersionUpdate(job, group, job.launch());
            } else if (account.hasPassed(
                    Timing.CONFIG_UPDATE, account.updates.get(job.updateId()).createdAt())) {
                store(
                        group,
                        launchOf(group),
                        requireNonNullElse(job.config(), group.updateConfig()),
                        requireNonNullElse(job.sizes(), group.scaling()));
                account.updates.succeed(job.updateId());
                account.groupJobs.remove(job.group());
                if (job.sizes() != null) {
                    account.staleSizes.remove(job.group());
                    account.resizing.add(job.group());
                }
            }
        }
        account.resizing.removeIf(
                name -> new Resizing(account, machines, requireNonNull(account.nodegroups.get(name))).advance());
    }

    static Instance.Launch launchOf(Nodegroup group) {
        return new Instance.Launch(group.version(), group.releaseVersion(), group.launchTemplate());
    }

    Optional<String> recommendedRelease(AmiType type, KubeVersion version) {
        if (type.isCustom() || !Hardware.hasAmi(type, version)) {
            return Optional.empty();
        }
        return account.offerings.amiReleases().stream()
                .filter(known -> known.amiType().equals(type) && known.version().equals(version))
                .map(AmiRelease::release)
                .findFirst()
                .or(() -> Optional.of(Hardware.release(type, version)));
    }

    private void advanceVersionUpdate(EksState.GroupJob job, Nodegroup group, Instance.Launch launch) {
        NodegroupUpdateModel.Progress progress = new NodegroupUpdateModel(account, machines, group, job).advance();
        if (progress instanceof NodegroupUpdateModel.Progress.Going going) {
            account.groupJobs.put(group.name(), job.shortSince(going.shortSince()));
            return;
        }
        account.groupJobs.remove(group.name());
        if (progress instanceof NodegroupUpdateModel.Progress.Failed failed) {
            account.updates.fail(job.updateId(), failed.error());
        } else {
            account.updates.succeed(job.updateId());
        }
        if (progress instanceof NodegroupUpdateModel.Progress.Done
                || account.quirks.has(Quirk.FAILED_ROLL_SHOWS_NEW_VERSION)) {
            store(group, launch, group.updateConfig());
        }
    }

    /** What a new node group launches. */
    Instance.Launch firstLaunchOf(Nodegroup group) {
        return group.amiType().isCustom()
                ? customLaunch(group.launchTemplate())
                : eksLaunch(group, group.version(), group.releaseVersion(), group.launchTemplate());
    }

    private Instance.Launch eksLaunch(
            Nodegroup group,
            KubeVersion version,
            @Nullable String askedRelease,
            Nodegroup.@Nullable Template template) {
        KubeVersion cluster = account.cluster.version();

        boolean stepsBack =
                version.equals(cluster.previous()) && group.version().equals(cluster);
        if (!version.equals(cluster) && !version.equals(group.version()) && !stepsBack) {
            throw AwsRefusals.invalid(
                    "Nodegroup Kubernetes version should be equal to Cluster kubernetes version %s or NodeGroup kubernetes version %s"
                            .formatted(cluster, group.version()));
        }
        String newest = recommendedRelease(group.amiType(), version)
                .orElseThrow(
                        () -> AwsRefusals.invalid("AMI type " + group.amiType() + " is not available for " + version));
        String release = requireNonNullElse(askedRelease, newest);
        if (!release.equals(newest) && !release.startsWith(version + ".")) {
            throw AwsRefusals.invalid("Requested release version " + release + " is not valid for " + version);
        }
        return new Instance.Launch(version, release, template);
    }

    private Instance.Launch customLaunch(Nodegroup.@Nullable Template template) {
        String ami = machines.templateVersion(template)
                .map(LaunchTemplateVersion::imageId)
                .orElseThrow(() -> AwsRefusals.invalid("The launch template version has no AMI"));
        return new Instance.Launch(
                account.amis.computeIfAbsent(ami, unused -> account.cluster.version()), ami, template);
    }

    private Nodegroup.@Nullable Template templateFor(Nodegroup group, Nodegroup.@Nullable Template asked) {
        Nodegroup.Template own = group.launchTemplate();
        if (asked == null || asked.equals(own)) {
            return own;
        }
        if (own == null || !own.id().equals(asked.id())) {
            throw AwsRefusals.invalid("The launch template must be the one that the node group was created with");
        }
        if (machines.templateVersion(asked).isEmpty()) {
            throw AwsRefusals.invalid("Launch template " + asked.id() + " has no version " + asked.version());
        }
        return asked;
    }

    private Nodegroup requireIdle(String name) {
        Nodegroup group = Optional.ofNullable(account.nodegroups.get(name))
                .orElseThrow(() -> AwsRefusals.notFound("node group " + name));
        account.requireIdle(UpdateSubject.nodegroup(name));
        account.requireIdle(UpdateSubject.CLUSTER);
        return group;
    }

    void store(Nodegroup group, Instance.Launch launch, UpdateConfig config) {
        store(group, launch, config, group.scaling());
    }

    private void store(Nodegroup group, Instance.Launch launch, UpdateConfig config, Nodegroup.Scaling sizes) {
        account.nodegroups.put(
                group.name(),
                group.withConfig(sizes, config).withLaunch(launch.kubelet(), launch.release(), launch.template()));
    }

    /**
     * Simulates Auto Scaling as it brings a node group to its desired size. This continues after EKS reports the update as
     * successful.
     */
    private record Resizing(Account account, Machines machines, Nodegroup group) {

        /** True once there is nothing left to do. */
        boolean advance() {
            int desired = group.scaling().desired();
            machines.staying(group.name()).stream().skip(desired).forEach(machines::drain);
            for (Instance instance : machines.of(group.name())) {
                if (instance.stage() == Instance.Stage.BOOTING) {
                    machines.joinIfBooted(instance);
                } else if (instance.isLeaving()
                        && (account.fleet.evictPods(instance.name(), false).isEmpty()
                                || account.hasPassed(Timing.LIFECYCLE_HOOK, instance.since()))) {
                    machines.terminate(instance);
                }
            }
            int staying = machines.staying(group.name()).size();
            while (staying < desired
                    && machines.tryLaunch(group, NodegroupModel.launchOf(group)).isEmpty()) {
                staying++;
            }
            List<Instance> instances = machines.of(group.name());
            return instances.size() == desired
                    && instances.stream().allMatch(instance -> instance.stage() == Instance.Stage.RUNNING);
        }
    }
}
