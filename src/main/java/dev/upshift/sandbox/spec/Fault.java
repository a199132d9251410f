package dev.upshift.sandbox.spec;

/** Something that goes wrong for as long as it is switched on. */
public enum Fault {
    /** EC2 can launch and reserve nothing new. */
    NO_CAPACITY,
    /** Others have used up the account's vCPU quotas, which only a launch reveals. */
    QUOTA_REACHED,
    NODE_NEVER_JOINS,
    SLOW_PULLS,
    ADDON_CONFLICT,
    THROTTLING,
    /** The Kubernetes API server does not answer Upshift. */
    API_OUTAGE,
    EXPIRED_CREDENTIALS,
    /** No load balancer finds a target healthy, as when a security group keeps it out. */
    TARGETS_UNHEALTHY,
    /** The pods of every new Helm release crash. */
    BAD_RELEASE,
    /** An add-on update fails once its pods have the new image, and EKS goes on reporting the old version. */
    ADDON_FAILS_MIDWAY,
    /** One application crashes on every node with a newer kubelet, or another AMI release, than it has now. */
    APP_BREAKS
}
