package dev.upshift.sandbox.spec;

/**
 * A surprising behaviour of EKS, or one interpretation of a point that AWS does not document. Upshift must work with
 * each quirk on or off.
 */
public enum Quirk {
    /** For a while after a control plane upgrade, the next one is refused with 409, although no update is listed. */
    HIDDEN_CONFLICT,
    /** A cluster or node group still reads ACTIVE when its update has begun. */
    STATUS_LAGS,
    /** Just after a control plane upgrade, DescribeCluster gives the new and the old version in turn. */
    VERSION_FLIPS,
    /** The API server does not answer while it is replaced. */
    API_SERVER_AWAY,
    /** A repeated request token counts as a new request. */
    TOKENS_FORGOTTEN,
    /** A control plane upgrade is refused unless every managed node group is at the control plane's version. */
    GROUPS_MUST_BE_LEVEL,
    /** An upgrade insight in ERROR blocks a control plane upgrade that is not forced. */
    INSIGHTS_ENFORCED,
    /** An add-on update resets a hand-edited Corefile even with PRESERVE. */
    PRESERVE_LOSES_COREFILE,
    /** An add-on update that leaves out the role or the configuration values clears them. */
    OMITTED_FIELDS_CLEARED,
    /** A node group whose update failed reports the new version, although old nodes remain. */
    FAILED_ROLL_SHOWS_NEW_VERSION,
    /** The VPC CNI is refused a move of more than one minor. */
    CNI_STEPS_ENFORCED,
    /** For a few minutes after a control plane upgrade, new Fargate pods still get the old kubelet. */
    FARGATE_LAGS,
    /** Karpenter's AMIs are pinned, so its nodes do not follow a control plane upgrade. */
    KARPENTER_PINNED,
    /** An add-on update is marked Failed while its pods roll out. The add-on is DEGRADED, and then turns ACTIVE. */
    ADDON_UPDATE_TIMES_OUT,
    /** A control plane upgrade needs five free addresses in every one of the cluster's subnets, and not just in two zones. */
    EVERY_SUBNET_NEEDS_ADDRESSES,
    /** A control plane upgrade is refused unless every Fargate pod's kubelet is at the cluster's version. */
    FARGATE_MUST_BE_LEVEL,
    /** A capacity reservation is pending at first, and only then becomes active or fails. */
    RESERVATIONS_START_PENDING
}
