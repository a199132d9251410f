package dev.upshift.sandbox.eks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Insight;
import dev.upshift.model.aws.InsightsRefresh;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.RequestToken;
import dev.upshift.sandbox.fleet.NodeFleet;
import dev.upshift.sandbox.spec.Quirk;
import dev.upshift.sandbox.spec.Quirks;
import dev.upshift.sandbox.spec.SandboxBehaviour;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The runtime state of a sandbox's AWS account, which the parts of the model share. */
final class Account {
    final NodeFleet fleet;
    final SandboxBehaviour conditions;
    final Quirks quirks;
    final List<Reservation> reservations;

    /** The groups whose instances are not yet as many as their desired size. */
    final Set<String> resizing;

    final Snapshot.Offerings offerings;

    final List<FargateProfile> fargateProfiles;
    final List<Insight> givenInsights;
    final Map<String, Nodegroup> nodegroups = new TreeMap<>();
    final Map<String, Addon> addons = new TreeMap<>();
    final Map<String, Instance> instances = new LinkedHashMap<>();
    final List<LaunchTemplateVersion> launchTemplates;
    final Map<String, KubeVersion> amis;
    final Map<String, EksState.GroupJob> groupJobs = new TreeMap<>();
    final Map<String, EksState.AddonJob> addonJobs = new TreeMap<>();
    final Map<NodeSet, EksState.Replacement> replacements = new TreeMap<>();
    final Map<String, GroupDetail> groupDetails = new TreeMap<>();
    final List<TemplateDetail> templateDetails;
    final List<Machine> looseMachines;
    final Map<String, AccountResources.Fleet> fleets = new TreeMap<>();

    /** When the creation or deletion of each node group or Fargate profile started. */
    final Map<ObjectRef, Instant> changes = new TreeMap<>();

    /** What the VPC CNI holds on each node that it has been seen on. */
    final Map<String, VpcCni.Pool> pools = new TreeMap<>();

    final Map<String, ScalingGroupSettings> scalingGroups = new TreeMap<>();

    /** By node group, the desired size that EKS still reports. */
    final Map<String, Integer> staleSizes = new TreeMap<>();

    /** Since when each reservation that is not yet active has been pending. */
    final Map<String, Instant> pendingReservations = new TreeMap<>();

    final UpdateLog updates;
    Cluster cluster;
    Snapshot.Capacity capacity;
    EksState.@Nullable VersionChange lastVersionChange;
    List<Insight> insights;

    @Nullable
    InsightsRefresh refresh;

    Instant now;

    private final Map<String, String> tokens;
    private long serial;

    Account(EksState state, NodeFleet fleet, SandboxBehaviour conditions, Instant now) {
        this.fleet = fleet;
        this.conditions = conditions;
        quirks = conditions.quirks();
        reservations = new ArrayList<>(state.ec2().reservations());
        resizing = new TreeSet<>(state.work().resizing());
        this.now = now;
        cluster = state.cluster();
        offerings = state.offerings();
        fargateProfiles = new ArrayList<>(state.fargateProfiles());
        AccountResources resources = requireNonNullElse(state.estate(), AccountResources.NONE);
        templateDetails = resources.templates();
        pools.putAll(resources.pools());
        resources.scalingGroups().forEach(settings -> scalingGroups.put(settings.nodegroup(), settings));
        staleSizes.putAll(resources.staleSizes());
        pendingReservations.putAll(resources.pendingReservations());
        looseMachines = new ArrayList<>(resources.machines());
        resources.groups().forEach(group -> groupDetails.put(group.nodegroup(), group));
        resources.fleets().forEach(own -> fleets.put(own.group().name(), own));
        resources.changes().forEach(change -> changes.put(change.resource(), change.since()));
        capacity = state.ec2().capacity();
        launchTemplates = new ArrayList<>(state.ec2().launchTemplates());
        amis = new TreeMap<>(state.ec2().amis());
        givenInsights = state.insights().given();
        insights = state.insights().shown();
        refresh = state.insights().refresh();
        lastVersionChange = state.work().lastHop();
        updates = new UpdateLog(state.updates());
        tokens = new TreeMap<>(state.tokens());
        serial = state.serial();
        state.nodegroups().forEach(group -> nodegroups.put(group.name(), group));
        state.addons().forEach(addon -> addons.put(addon.name(), addon));
        state.ec2().instances().forEach(instance -> instances.put(instance.name(), instance));
        state.work().groups().forEach(job -> groupJobs.put(job.group(), job));
        state.work().addons().forEach(job -> addonJobs.put(job.wanted().name(), job));
        state.work().renewals().forEach(renewal -> replacements.put(renewal.nodes(), renewal));
    }

    EksState save() {
        return new EksState(
                cluster,
                offerings,
                new EksState.Ec2(
                        capacity,
                        List.copyOf(instances.values()),
                        List.copyOf(launchTemplates),
                        Map.copyOf(amis),
                        List.copyOf(reservations)),
                List.copyOf(nodegroups.values()),
                List.copyOf(addons.values()),
                List.copyOf(fargateProfiles),
                updates.all(),
                new EksState.Insights(givenInsights, insights, refresh),
                new EksState.Work(
                        lastVersionChange,
                        List.copyOf(groupJobs.values()),
                        List.copyOf(addonJobs.values()),
                        List.copyOf(replacements.values()),
                        List.copyOf(resizing)),
                Map.copyOf(tokens),
                serial,
                new AccountResources(
                        List.copyOf(groupDetails.values()),
                        templateDetails,
                        List.copyOf(looseMachines),
                        List.copyOf(fleets.values()),
                        changes.entrySet().stream()
                                .map(change -> new AccountResources.Change(change.getKey(), change.getValue()))
                                .toList(),
                        Map.copyOf(pools),
                        List.copyOf(scalingGroups.values()),
                        Map.copyOf(staleSizes),
                        Map.copyOf(pendingReservations)));
    }

    List<FargateProfile> activeProfiles() {
        return fargateProfiles.stream()
                .filter(profile -> profile.status() != Status.DELETING)
                .toList();
    }

    Instant after(Timing timing) {
        return now.plus(conditions.of(timing));
    }

    boolean hasPassed(Timing timing, Instant since) {
        return !now.isBefore(since.plus(conditions.of(timing)));
    }

    /** The first answer to this token, if EKS remembers one; otherwise the request is carried out. */
    String once(RequestToken token, Supplier<String> request) {
        String answer = quirks.has(Quirk.TOKENS_FORGOTTEN) ? null : tokens.get(token.value());
        if (answer == null) {
            answer = request.get();
            tokens.put(token.value(), answer);
        }
        return answer;
    }

    Update startUpdate(UpdateSubject subject, Update.Type type, Update.Params params) {
        String id = UUID.nameUUIDFromBytes((cluster.arn() + serial++).getBytes(UTF_8))
                .toString();
        return updates.put(new Update(id, subject, type, Update.State.IN_PROGRESS, params, now, List.of()));
    }

    /** The status that EKS reports can lag behind the start of an update. */
    Status statusDuring(Update running, Status before) {
        return quirks.has(Quirk.STATUS_LAGS) && !hasPassed(Timing.STATUS_LAG, running.createdAt())
                ? before
                : Status.UPDATING;
    }

    void requireIdle(UpdateSubject subject) {
        updates.running(subject).ifPresent(running -> {
            throw AwsRefusals.busy(
                    "Cannot update because %s currently has update %s in progress".formatted(subject, running.id()));
        });
    }

    String nextReservationId() {
        return "cr-%017x".formatted(serial++);
    }

    String nextNodeName() {
        String name;
        do {
            long number = serial++;
            name = "ip-10-%d-%d-%d.compute.internal".formatted(number >> 16, (number >> 8) & 0xFF, number & 0xFF);
        } while (instances.containsKey(name) || fleet.node(name).isPresent());
        return name;
    }
}
