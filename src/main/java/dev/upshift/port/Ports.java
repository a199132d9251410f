package dev.upshift.port;

/** Everything that reaches one cluster. */
public record Ports(EksPort eks, Ec2Port ec2, KubePort kube, LeasePort lease, BackupPort backups, Clock clock) {}
