package dev.upshift.port;

import org.jspecify.annotations.Nullable;

/** All the ports for one cluster. */
public record Ports(
        EksPort eks,
        Ec2Port ec2,
        KubePort kube,
        LeasePort lease,
        BackupPort backups,
        Clock clock,
        ComputePort compute,
        WorkloadPort workloads,
        ControllerPort controllers,
        RolePort roles,
        HelmPort helm,
        @Nullable TerraformPort terraform) {
    public Ports with(Clock other) {
        return new Ports(
                eks, ec2, kube, lease, backups, other, compute, workloads, controllers, roles, helm, terraform);
    }
}
