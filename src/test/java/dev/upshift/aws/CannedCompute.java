package dev.upshift.aws;

import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.aws.ec2.TrafficSource;
import dev.upshift.port.AutoScalingPort;
import dev.upshift.port.Ec2Port;
import dev.upshift.port.EksPort;
import dev.upshift.port.ElbPort;
import dev.upshift.port.RequestToken;
import dev.upshift.port.SsmPort;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The part of {@link CannedAws} that is about node groups and profiles that come and go. */
abstract class CannedCompute implements EksPort.Writer, Ec2Port.Writer, AutoScalingPort.Writer, ElbPort, SsmPort {
    static final String ROLE = "arn:aws:iam::111122223333:role/nodes";

    /** The arguments of each change, as they reached the model. */
    final List<List<Object>> changes = new CopyOnWriteArrayList<>();

    @Override
    public Optional<GroupDetail> groupDetail(String nodegroup) {
        return Optional.of(new GroupDetail(
                nodegroup,
                ROLE,
                Map.of("team", "shop"),
                80,
                new GroupDetail.RemoteAccess("ops", List.of("sg-1")),
                true,
                new GroupDetail.RepairLimits(
                        5,
                        null,
                        null,
                        20,
                        List.of(new GroupDetail.RepairOverride("KernelReady", "SoftLockup", 30, "Replace"))),
                new GroupDetail.WarmPool(1, 6, "STOPPED", true)));
    }

    @Override
    public Optional<ScalingGroupSettings> scalingGroupSettings(String nodegroup) {
        return Optional.of(new ScalingGroupSettings(
                nodegroup,
                "eks-" + nodegroup,
                List.of(
                        new TrafficSource(
                                TrafficSource.Kind.TARGET_GROUP,
                                "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/1"),
                        new TrafficSource(
                                TrafficSource.Kind.OTHER,
                                "arn:aws:vpc-lattice:eu-west-1:111122223333:targetgroup/tg-1"),
                        new TrafficSource(TrafficSource.Kind.CLASSIC_LOAD_BALANCER, "legacy")),
                List.of(new ScalingGroupSettings.Tag(
                        "k8s.io/cluster-autoscaler/node-template/label/pool", "apps", false)),
                List.of("AZRebalance"),
                List.of(new ScalingGroupSettings.LifecycleHook(
                        "flush", "autoscaling:EC2_INSTANCE_TERMINATING", 300, "CONTINUE", null, null, true)),
                Map.of("--max-instance-lifetime", "604800"),
                List.of("scaling policy cpu", "scheduled action night"),
                List.of()));
    }

    @Override
    public void attach(String scalingGroup, TrafficSource source) {
        changes.add(List.of(scalingGroup, source));
    }

    @Override
    public List<TemplateDetail> templateDetails(String templateId) {
        return List.of(
                TemplateDetail.of(new Nodegroup.Template(templateId, 1), "", null),
                TemplateDetail.of(new Nodegroup.Template(templateId, 2), "#!/bin/bash\n/etc/eks/bootstrap.sh shop", 2),
                TemplateDetail.of(new Nodegroup.Template(templateId, 3), "[settings.kubernetes]", 1));
    }

    @Override
    public List<Machine> unmanagedMachines() {
        return List.of(new Machine("i-7", ROLE, "own"), new Machine("i-8", null, null));
    }

    @Override
    public Optional<SelfManagedGroup> selfManagedGroup(String name) {
        return Optional.of(new SelfManagedGroup(
                name,
                new Nodegroup.Scaling(1, 5, 2),
                "$Latest",
                List.of(new SelfManagedGroup.Member("i-7", 3L)),
                List.of()));
    }

    @Override
    public Set<String> healthyTargets(String targetGroupArn) {
        return Set.of("10.0.0.1", "10.0.0.2");
    }

    @Override
    public void createNodegroup(Nodegroup group, GroupDetail detail, RequestToken token) {
        changes.add(List.of(group, detail, token));
    }

    @Override
    public void deleteNodegroup(String name) {
        changes.add(List.of("group", name));
    }

    @Override
    public void deleteFargateProfile(String name) {
        changes.add(List.of("profile", name));
    }

    @Override
    public void configureSelfManagedGroup(String name, long templateVersion, int max, int desired) {
        changes.add(List.of(name, templateVersion, max, desired));
    }

    @Override
    public void terminate(String instanceId, boolean shrinks) {
        changes.add(List.of(instanceId, shrinks));
    }

    /** The front answers this itself, from its {@code CannedRoles}. */
    @Override
    public Optional<String> podIdentityRole(String namespace, String serviceAccount) {
        return Optional.empty();
    }

    @Override
    public List<String> openReservations() {
        return List.of();
    }

    @Override
    public Optional<Boolean> publishesAmi(String parameter) {
        return Optional.empty();
    }

    @Override
    public Map<String, Instant> imageDates(Collection<String> imageIds) {
        return imageIds.contains("ami-0baked") ? Map.of("ami-0baked", Instant.parse("2026-10-01T08:30:00Z")) : Map.of();
    }
}
