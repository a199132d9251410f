package dev.upshift.sandbox.eks;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Issue;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.PortException;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.Fault;
import dev.upshift.sandbox.spec.Timing;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Simulates creating and deleting managed node groups, and deleting Fargate profiles. Both deletions terminate all
 * affected pods.
 */
record Lifecycles(Account account, Machines machines, NodegroupModel groups) {
    GroupDetail detailOf(String group) {
        return account.groupDetails.getOrDefault(group, GroupDetail.of(group, Blueprint.NODE_ROLE, Map.of()));
    }

    ScalingGroupSettings scalingGroupOf(String group) {
        return account.scalingGroups.getOrDefault(group, ScalingGroupSettings.untouched(group, "eks-" + group));
    }

    void attach(String scalingGroup, TrafficSource source) {
        ScalingGroupSettings settings = account.nodegroups.keySet().stream()
                .map(this::scalingGroupOf)
                .filter(found -> found.name().equals(scalingGroup))
                .findFirst()
                .orElseThrow(() -> AwsRefusals.invalid("AutoScalingGroup name not found - " + scalingGroup));
        account.scalingGroups.put(settings.nodegroup(), settings.with(source));
    }

    /** Empty for a target group that no Auto Scaling group is attached to. Under the fault, new nodes fail its health check. */
    Optional<Set<String>> instanceTargets(String targetGroupArn) {
        List<String> attached = account.scalingGroups.values().stream()
                .filter(settings -> settings.trafficSources()
                        .contains(new TrafficSource(TrafficSource.Kind.TARGET_GROUP, targetGroupArn)))
                .map(ScalingGroupSettings::nodegroup)
                .toList();
        List<Instance> running = attached.stream()
                .flatMap(group -> machines.of(group).stream())
                .filter(instance -> instance.stage() == Instance.Stage.RUNNING)
                .toList();
        Instant oldest = running.stream()
                .map(Instance::since)
                .min(Comparator.naturalOrder())
                .orElse(account.now);
        return attached.isEmpty()
                ? Optional.empty()
                : Optional.of(running.stream()
                        .filter(instance -> !account.conditions.has(Fault.TARGETS_UNHEALTHY)
                                || instance.since().equals(oldest))
                        .map(instance -> Hardware.instanceId(instance.name()))
                        .collect(Collectors.toSet()));
    }

    String create(Nodegroup asked, GroupDetail detail) {
        String name = asked.name();
        if (account.nodegroups.containsKey(name)) {
            throw new PortException(
                    PortException.Kind.CONFLICT, "NodeGroup already exists with name " + name, "Try again.");
        }
        account.requireIdle(UpdateSubject.CLUSTER);
        NodegroupModel.requireWithinMaximum(asked.updateConfig(), asked.scaling());
        Optional<LaunchTemplateVersion> template = machines.templateVersion(asked.launchTemplate());
        if (template.map(LaunchTemplateVersion::instanceType).isPresent()
                && !asked.instanceTypes().isEmpty()) {
            throw AwsRefusals.invalid("Cannot specify instance types in launch template and API request");
        }
        asked.instanceTypes().stream()
                .filter(type -> machines.instanceType(type).isEmpty())
                .findFirst()
                .ifPresent(type -> {
                    throw AwsRefusals.invalid("The following supplied instance types do not exist: " + type);
                });
        Instance.Launch launch = groups.firstLaunchOf(asked);
        groups.store(asked.withStatus(Status.CREATING, asked.scaling(), List.of()), launch, asked.updateConfig());
        account.groupDetails.put(name, detail.named(name));
        account.nodegroups.keySet().forEach(machines::adoptPools);
        account.changes.put(asked.ref(), account.now);
        account.resizing.add(name);
        return name;
    }

    void deleteGroup(String name) {
        Nodegroup group = account.nodegroups.get(name);
        if (group != null && group.status() != Status.DELETING) {
            account.requireIdle(UpdateSubject.nodegroup(name));
            Nodegroup.Scaling empty = new Nodegroup.Scaling(0, group.scaling().max(), 0);
            account.nodegroups.put(name, group.withStatus(Status.DELETING, empty, List.of()));
            account.changes.put(group.ref(), account.now);
            account.resizing.add(name);
        }
    }

    void deleteProfile(String name) {
        if (account.fargateProfiles.stream().anyMatch(profile -> profile.status() == Status.DELETING)) {
            throw AwsRefusals.busy("Cannot delete Fargate Profile " + name + " because another is in status DELETING");
        }
        account.fargateProfiles.replaceAll(profile ->
                profile.name().equals(name) ? new FargateProfile(name, Status.DELETING, profile.selectors()) : profile);
        account.changes.put(FargateProfile.refOf(name), account.now);
        account.fleet.runFargate(account.activeProfiles(), account.cluster.version());
        account.fleet.deletePodsOf(name);
    }

    void advance() {
        account.changes.entrySet().removeIf(change -> {
            String name = change.getKey().name();
            if (!change.getKey().equals(FargateProfile.refOf(name))) {
                return advance(requireNonNull(account.nodegroups.get(name)), change.getValue());
            }
            boolean over = account.hasPassed(Timing.PROFILE_DELETION, change.getValue());
            account.fargateProfiles.removeIf(profile -> over && profile.name().equals(name));
            return over;
        });
    }

    /** True once it is over. */
    private boolean advance(Nodegroup group, Instant since) {
        String name = group.name();
        if (group.status() == Status.DELETING) {
            if (account.hasPassed(Timing.DELETION_DRAIN, since)) {
                machines.of(name).forEach(machines::terminate);
            }
            boolean gone = machines.of(name).isEmpty();
            if (gone) {
                account.resizing.remove(name);
                account.nodegroups.remove(name);
                account.groupDetails.remove(name);
                account.scalingGroups.remove(name);
                account.staleSizes.remove(name);
            }
            return gone;
        }
        boolean up = !account.resizing.contains(name);
        if (!up && !account.hasPassed(Timing.JOIN_LIMIT, since)) {
            return false;
        }
        Issue failure = new Issue(
                "NodeCreationFailure",
                machines.lastLaunchFailure(name).orElse("Instances failed to join the kubernetes cluster"),
                List.of(name));
        account.nodegroups.put(
                name,
                group.withStatus(
                        up ? Status.ACTIVE : Status.CREATE_FAILED, group.scaling(), up ? List.of() : List.of(failure)));
        return true;
    }
}
