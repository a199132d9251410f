package dev.upshift.port;

import org.jspecify.annotations.Nullable;

/** The reading side of all the ports for one cluster. Code that has only these cannot change the cluster. */
public interface ReadPorts {
    EksPort eks();

    Ec2Port ec2();

    AutoScalingPort autoScaling();

    ElbPort elb();

    IamPort iam();

    SsmPort ssm();

    QuotasPort quotas();

    KubePort kube();

    KarpenterPort karpenter();

    HelmStoragePort helmStorage();

    LeasePort lease();

    BackupPort backups();

    HelmPort helm();

    Clock clock();

    /** Missing in a sandbox. */
    @Nullable
    TerraformPort terraform();
}
