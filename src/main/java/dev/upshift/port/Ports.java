package dev.upshift.port;

import org.jspecify.annotations.Nullable;

/** All the ports for one cluster, with their writers. */
public record Ports(
        EksPort.Writer eks,
        Ec2Port.Writer ec2,
        AutoScalingPort.Writer autoScaling,
        ElbPort elb,
        IamPort iam,
        SsmPort ssm,
        QuotasPort quotas,
        KubePort.Writer kube,
        KarpenterPort.Writer karpenter,
        HelmStoragePort.Writer helmStorage,
        LeasePort.Writer lease,
        BackupPort.Writer backups,
        HelmPort.Writer helm,
        Clock clock,
        TerraformPort.@Nullable Writer terraform)
        implements ReadPorts {}
