package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The id of a rule, such as {@code bare-pod}. Users write these ids in ignores and scripts, so none can ever be renamed.
 *
 * <p>This is not an enum, because the catalog adds a rule for each breaking change, and because a baseline that a newer
 * release wrote may hold other ids.
 */
public record RuleId(@JsonValue String text) implements Comparable<RuleId> {
    // APIs
    public static final RuleId API_SERVICE_UNAVAILABLE = new RuleId("api-service-unavailable");
    public static final RuleId CHART_KUBE_VERSION = new RuleId("chart-kube-version");
    public static final RuleId COMPONENT_API = new RuleId("component-api");
    public static final RuleId CRD_STORED_VERSION = new RuleId("crd-stored-version");
    public static final RuleId DEPRECATED_API = new RuleId("deprecated-api");
    public static final RuleId EKS_INSIGHT = new RuleId("eks-insight");
    public static final RuleId INSIGHTS_NOT_REFRESHED = new RuleId("insights-not-refreshed");
    public static final RuleId STALE_API_REFERENCE = new RuleId("stale-api-reference");
    public static final RuleId VERSION_IN_FILE = new RuleId("version-in-file");
    public static final RuleId REMOVED_API = new RuleId("removed-api");
    public static final RuleId SELINUX_SHARED_VOLUME = new RuleId("selinux-shared-volume");

    // Versions
    public static final RuleId AMAZON_LINUX_2 = new RuleId("amazon-linux-2");
    public static final RuleId CGROUP_V1 = new RuleId("cgroup-v1");
    public static final RuleId COMPONENT_UNKNOWN = new RuleId("component-unknown");
    public static final RuleId COMPONENT_VERSION = new RuleId("component-version");
    public static final RuleId CONTAINERD_1 = new RuleId("containerd-1");
    public static final RuleId KUBE_PROXY_SKEW = new RuleId("kube-proxy-skew");
    public static final RuleId KUBECTL_SKEW = new RuleId("kubectl-skew");
    public static final RuleId KUBELET_SKEW = new RuleId("kubelet-skew");
    public static final RuleId OWNED_ELSEWHERE = new RuleId("owned-elsewhere");
    public static final RuleId RUNTIME_SOCKET = new RuleId("runtime-socket");
    public static final RuleId SUPPORT_ENDING = new RuleId("support-ending");
    public static final RuleId TARGET_BEYOND_CATALOG = new RuleId("target-beyond-catalog");
    public static final RuleId VERSION_BEHIND = new RuleId("version-behind");

    // Add-ons
    public static final RuleId ADDON_IMAGE = new RuleId("addon-image");
    public static final RuleId ADDON_MAJOR_VERSION = new RuleId("addon-major-version");
    public static final RuleId ADDON_NEEDS_CONFIGURATION = new RuleId("addon-needs-configuration");
    public static final RuleId ADDON_SELF_MANAGED = new RuleId("addon-self-managed");
    public static final RuleId ADDON_SETTING_LOST = new RuleId("addon-setting-lost");
    public static final RuleId ADDON_STAYS = new RuleId("addon-stays");
    public static final RuleId ADDON_UNHEALTHY = new RuleId("addon-unhealthy");
    public static final RuleId ADDON_UNSEEN = new RuleId("addon-unseen");
    public static final RuleId ADDON_UPDATE_NEEDED = new RuleId("addon-update-needed");
    public static final RuleId ADDON_VALUES_REJECTED = new RuleId("addon-values-rejected");
    public static final RuleId ADDON_VALUES_UNCHECKED = new RuleId("addon-values-unchecked");
    public static final RuleId COREDNS_REPLICAS_RESET = new RuleId("coredns-replicas-reset");
    public static final RuleId COREFILE_LACKS_READY = new RuleId("corefile-lacks-ready");
    public static final RuleId KUBE_PROXY_WAITS = new RuleId("kube-proxy-waits");
    public static final RuleId NO_ADDON_BUILD = new RuleId("no-addon-build");

    // Health
    public static final RuleId CLAIM_UNBOUND = new RuleId("claim-unbound");
    public static final RuleId CLUSTER_UNHEALTHY = new RuleId("cluster-unhealthy");
    public static final RuleId GPU_MISSING = new RuleId("gpu-missing");
    public static final RuleId HEALTH_BASELINE = new RuleId("health-baseline");
    public static final RuleId HEALTH_CHECK = new RuleId("health-check");
    public static final RuleId HEALTH_CHECKS_NOT_TRIED = new RuleId("health-checks-not-tried");
    public static final RuleId HEALTH_URL = new RuleId("health-url");
    public static final RuleId LOAD_BALANCER_CHANGED = new RuleId("load-balancer-changed");
    public static final RuleId NODE_NOT_READY = new RuleId("node-not-ready");
    public static final RuleId NODEGROUP_UNHEALTHY = new RuleId("nodegroup-unhealthy");
    public static final RuleId POD_UNHEALTHY = new RuleId("pod-unhealthy");
    public static final RuleId UPDATE_IN_PROGRESS = new RuleId("update-in-progress");
    public static final RuleId UPDATE_RETRIED = new RuleId("update-retried");
    public static final RuleId VERIFY_HOOK = new RuleId("verify-hook");
    public static final RuleId WORKLOAD_UNHEALTHY = new RuleId("workload-unhealthy");

    // Draining
    public static final RuleId BARE_POD = new RuleId("bare-pod");
    public static final RuleId BUDGET_NEVER_ALLOWS = new RuleId("budget-never-allows");
    public static final RuleId BUDGET_NO_ROOM = new RuleId("budget-no-room");
    public static final RuleId CRASHING_POD_HOLDS_BUDGET = new RuleId("crashing-pod-holds-budget");
    public static final RuleId DO_NOT_DISRUPT = new RuleId("do-not-disrupt");
    public static final RuleId EMPTY_DIR = new RuleId("empty-dir");
    public static final RuleId IMAGE_NOT_PULLABLE = new RuleId("image-not-pullable");
    public static final RuleId JOB_INTERRUPTED = new RuleId("job-interrupted");
    public static final RuleId LOCAL_VOLUME = new RuleId("local-volume");
    public static final RuleId LONG_GRACE_PERIOD = new RuleId("long-grace-period");
    public static final RuleId NO_READINESS_PROBE = new RuleId("no-readiness-probe");
    public static final RuleId NODEPOOL_AT_LIMIT = new RuleId("nodepool-at-limit");
    public static final RuleId NODES_REPLACED_UNASKED = new RuleId("nodes-replaced-unasked");
    public static final RuleId OPERATOR_DRAIN = new RuleId("operator-drain");
    public static final RuleId POD_HELD_BY_FINALIZER = new RuleId("pod-held-by-finalizer");
    public static final RuleId POD_UNDER_TWO_BUDGETS = new RuleId("pod-under-two-budgets");
    public static final RuleId REPLICAS_ON_ONE_NODE = new RuleId("replicas-on-one-node");
    public static final RuleId RESTART_HAZARD = new RuleId("restart-hazard");
    public static final RuleId SINGLE_REPLICA = new RuleId("single-replica");
    public static final RuleId TOLERATES_EVERY_TAINT = new RuleId("tolerates-every-taint");
    public static final RuleId WEBHOOK_ON_EVICTIONS = new RuleId("webhook-on-evictions");
    public static final RuleId WEBHOOK_SINGLE_POD = new RuleId("webhook-single-pod");
    public static final RuleId WEBHOOK_UNAVAILABLE = new RuleId("webhook-unavailable");
    public static final RuleId WEBHOOK_WITHOUT_PDB = new RuleId("webhook-without-pdb");

    // Room
    public static final RuleId CONTROL_PLANE_ADDRESSES = new RuleId("control-plane-addresses");
    public static final RuleId NO_ROOM_FOR_PODS = new RuleId("no-room-for-pods");
    public static final RuleId NODEGROUP_SUBNET_MISSING = new RuleId("nodegroup-subnet-missing");
    public static final RuleId PLACEMENT_NOT_SIMULATED = new RuleId("placement-not-simulated");
    public static final RuleId POD_ADDRESSES_UNKNOWN = new RuleId("pod-addresses-unknown");
    public static final RuleId POD_FITS_NOWHERE = new RuleId("pod-fits-nowhere");
    public static final RuleId SURGE_ADDRESSES = new RuleId("surge-addresses");
    public static final RuleId SURGE_QUOTA = new RuleId("surge-quota");
    public static final RuleId VOLUME_ZONE = new RuleId("volume-zone");

    // Node groups
    public static final RuleId AMI_NOT_PINNED = new RuleId("ami-not-pinned");
    public static final RuleId NODES_NOT_PATCHED = new RuleId("nodes-not-patched");
    public static final RuleId CUSTOM_AMI_UNCHANGED = new RuleId("custom-ami-unchanged");
    public static final RuleId CUSTOM_AMI_UNNAMED = new RuleId("custom-ami-unnamed");
    public static final RuleId LOAD_BALANCER_ATTACHED = new RuleId("load-balancer-attached");
    public static final RuleId LOAD_BALANCER_CARRIED_OVER = new RuleId("load-balancer-carried-over");
    public static final RuleId MAX_UNAVAILABLE_CAPPED = new RuleId("max-unavailable-capped");
    public static final RuleId SCALING_GROUP_OVERRIDES = new RuleId("scaling-group-overrides");
    public static final RuleId SCALING_GROUP_SETTINGS = new RuleId("scaling-group-settings");
    public static final RuleId SCALING_GROUP_UNREAD = new RuleId("scaling-group-unread");
    public static final RuleId SURGE_UNRESERVABLE = new RuleId("surge-unreservable");
    public static final RuleId UPDATE_STRATEGY_UNKNOWN = new RuleId("update-strategy-unknown");

    // Permissions
    public static final RuleId PERMISSION_DENIED = new RuleId("permission-denied");
    public static final RuleId PERMISSION_UNSURE = new RuleId("permission-unsure");
    public static final RuleId PERMISSIONS_READ_ONLY = new RuleId("permissions-read-only");
    public static final RuleId PERMISSIONS_UNTESTED = new RuleId("permissions-untested");

    // Going offline
    public static final RuleId CANNOT_GO_OFFLINE = new RuleId("cannot-go-offline");
    public static final RuleId INSTANCES_RUNNING = new RuleId("instances-running");
    public static final RuleId WEBHOOK_BLOCKS_OUTAGE = new RuleId("webhook-blocks-outage");

    // Maintenance windows
    public static final RuleId WINDOW_TOO_SHORT = new RuleId("window-too-short");
    public static final RuleId WINDOWS_IGNORED = new RuleId("windows-ignored");

    // Rollback
    public static final RuleId ROLLBACK_ADDON = new RuleId("rollback-addon");
    public static final RuleId ROLLBACK_BASELINE = new RuleId("rollback-baseline");
    public static final RuleId ROLLBACK_COMPONENT = new RuleId("rollback-component");
    public static final RuleId ROLLBACK_CORDONS = new RuleId("rollback-cordons");
    public static final RuleId ROLLBACK_FARGATE = new RuleId("rollback-fargate");
    public static final RuleId ROLLBACK_IMPOSSIBLE = new RuleId("rollback-impossible");
    public static final RuleId ROLLBACK_IN_CODE = new RuleId("rollback-in-code");
    public static final RuleId ROLLBACK_NODES = new RuleId("rollback-nodes");
    public static final RuleId ROLLBACK_SUPPORT = new RuleId("rollback-support");
    public static final RuleId ROLLBACK_WINDOW = new RuleId("rollback-window");

    // Diagnosis
    public static final RuleId ADDON_CONFLICT = new RuleId("addon-conflict");
    public static final RuleId ADDON_HAS_NO_NODES = new RuleId("addon-has-no-nodes");
    public static final RuleId CHANGE_NOT_RESTORED = new RuleId("change-not-restored");
    public static final RuleId CHANGES_NOT_COPIED = new RuleId("changes-not-copied");
    public static final RuleId CSI_NODE_NOT_READY = new RuleId("csi-node-not-ready");
    public static final RuleId DRAIN_UNFINISHED = new RuleId("drain-unfinished");
    public static final RuleId EDIT_KEPT = new RuleId("edit-kept");
    public static final RuleId CANARY_UNPROVEN = new RuleId("canary-unproven");
    public static final RuleId CANARY_COVERAGE = new RuleId("canary-coverage");
    public static final RuleId NO_CANARY = new RuleId("no-canary");
    public static final RuleId NOT_UNDONE = new RuleId("not-undone");
    public static final RuleId CANARY_IMPOSSIBLE = new RuleId("canary-impossible");
    public static final RuleId CANARY_PODS_STAY = new RuleId("canary-pods-stay");
    public static final RuleId CANARY_COST = new RuleId("canary-cost");
    public static final RuleId CANARY_DIFFERS = new RuleId("canary-differs");
    public static final RuleId CANARY_UNSOAKED = new RuleId("canary-unsoaked");
    public static final RuleId CANARY_UNUSED = new RuleId("canary-unused");
    public static final RuleId NODEGROUP_QUOTA = new RuleId("nodegroup-quota");
    public static final RuleId EVICTION_BLOCKED = new RuleId("eviction-blocked");
    public static final RuleId INSTANCE_HELD = new RuleId("instance-held");
    public static final RuleId NO_CAPACITY = new RuleId("no-capacity");
    public static final RuleId NO_QUOTA = new RuleId("no-quota");
    public static final RuleId NODES_DID_NOT_JOIN = new RuleId("nodes-did-not-join");
    public static final RuleId POD_UNSCHEDULABLE = new RuleId("pod-unschedulable");
    public static final RuleId RESERVATION_LEFT = new RuleId("reservation-left");
    public static final RuleId CANARY_LEFT = new RuleId("canary-left");
    public static final RuleId ROLL_UNFINISHED = new RuleId("roll-unfinished");
    public static final RuleId SLOW_IMAGE_PULL = new RuleId("slow-image-pull");
    public static final RuleId POD_CRASHING = new RuleId("pod-crashing");
    public static final RuleId TEMPORARY_CHANGE = new RuleId("temporary-change");
    public static final RuleId VOLUME_ZONE_EMPTY = new RuleId("volume-zone-empty");

    // Moving workloads
    public static final RuleId ARCHITECTURE_DIFFERS = new RuleId("architecture-differs");
    public static final RuleId CONTROLLER_ERRORS = new RuleId("controller-errors");
    public static final RuleId CONTROLLER_LOG_UNREAD = new RuleId("controller-log-unread");
    public static final RuleId EC2_CREDENTIALS = new RuleId("ec2-credentials");
    public static final RuleId EC2_SECURITY_GROUPS = new RuleId("ec2-security-groups");
    public static final RuleId ENDPOINT_NOT_READY = new RuleId("endpoint-not-ready");
    public static final RuleId FARGATE_LOG_ROUTER = new RuleId("fargate-log-router");
    public static final RuleId LAST_NODEGROUP = new RuleId("last-nodegroup");
    public static final RuleId LEFT_ON_FARGATE = new RuleId("left-on-fargate");
    public static final RuleId LIVE_PATCH = new RuleId("live-patch");
    public static final RuleId LOAD_BALANCER_PERMISSIONS = new RuleId("load-balancer-permissions");
    public static final RuleId METADATA_HOP_LIMIT = new RuleId("metadata-hop-limit");
    public static final RuleId MOVE_TAKES_PODS_DOWN = new RuleId("move-takes-pods-down");
    public static final RuleId NO_READINESS_GATE = new RuleId("no-readiness-gate");
    public static final RuleId NODE_ROLE_SHARED = new RuleId("node-role-shared");
    public static final RuleId PINNED_BY_NAME = new RuleId("pinned-by-name");
    public static final RuleId PINNED_TO_NODEGROUP = new RuleId("pinned-to-nodegroup");
    public static final RuleId PODS_REMAIN = new RuleId("pods-remain");
    public static final RuleId SCALING_GROUP_UNNAMED = new RuleId("scaling-group-unnamed");
    public static final RuleId TARGET_ADDRESSES = new RuleId("target-addresses");
    public static final RuleId TARGET_TOO_SMALL = new RuleId("target-too-small");
    public static final RuleId TARGET_UNHEALTHY = new RuleId("target-unhealthy");
    public static final RuleId USER_DATA = new RuleId("user-data");

    // Controllers
    public static final RuleId ALIAS_UNRESOLVED = new RuleId("alias-unresolved");
    public static final RuleId CONTROLLER_IAM_UNKNOWN = new RuleId("controller-iam-unknown");
    public static final RuleId CONTROLLER_NOTE = new RuleId("controller-note");
    public static final RuleId CONTROLLER_RELEASE_BAD = new RuleId("controller-release-bad");
    public static final RuleId CONTROLLER_REPLACES_NODES = new RuleId("controller-replaces-nodes");
    public static final RuleId CRDS_OWNED_ELSEWHERE = new RuleId("crds-owned-elsewhere");
    public static final RuleId DRIFT_NOT_FOLLOWED = new RuleId("drift-not-followed");
    public static final RuleId IMAGE_PINNED = new RuleId("image-pinned");
    public static final RuleId NODEPOOL_DOES_NOT_DRIFT = new RuleId("nodepool-does-not-drift");
    public static final RuleId NODEPOOL_FORCES_DRAIN = new RuleId("nodepool-forces-drain");
    public static final RuleId NODEPOOL_NOT_READY = new RuleId("nodepool-not-ready");
    public static final RuleId RELEASE_DIFFERS = new RuleId("release-differs");
    public static final RuleId RELEASE_NOT_COMPARED = new RuleId("release-not-compared");
    public static final RuleId RELEASE_OF_TERRAFORM = new RuleId("release-of-terraform");
    public static final RuleId RELEASE_PENDING = new RuleId("release-pending");

    // Terraform
    public static final RuleId TF_ADDON_DOWN = new RuleId("tf-addon-down");
    public static final RuleId TF_ALLOWED = new RuleId("tf-allowed");
    public static final RuleId TF_BAD_VERSION = new RuleId("tf-bad-version");
    public static final RuleId TF_CLUSTER_RENAMED = new RuleId("tf-cluster-renamed");
    public static final RuleId TF_CNI_SKIPS_MINOR = new RuleId("tf-cni-skips-minor");
    public static final RuleId TF_DESTROY = new RuleId("tf-destroy");
    public static final RuleId TF_DRIFT = new RuleId("tf-drift");
    public static final RuleId TF_EXCEEDS_STEP = new RuleId("tf-exceeds-step");
    public static final RuleId TF_FORCE_UPDATE = new RuleId("tf-force-update");
    public static final RuleId TF_FORGET = new RuleId("tf-forget");
    public static final RuleId TF_LOCKS_OUT = new RuleId("tf-locks-out");
    public static final RuleId TF_MISSES_STEP = new RuleId("tf-misses-step");
    public static final RuleId TF_NODE_SKEW = new RuleId("tf-node-skew");
    public static final RuleId TF_NODES_LEFT_BEHIND = new RuleId("tf-nodes-left-behind");
    public static final RuleId TF_OTHER_DESTROY = new RuleId("tf-other-destroy");
    public static final RuleId TF_OVERWRITES_ADDON = new RuleId("tf-overwrites-addon");
    public static final RuleId TF_RELEASE_LEFT_BEHIND = new RuleId("tf-release-left-behind");
    public static final RuleId TF_REPLACE = new RuleId("tf-replace");
    public static final RuleId TF_REPLACES_NODES = new RuleId("tf-replaces-nodes");
    public static final RuleId TF_ROLLS_FIRST = new RuleId("tf-rolls-first");
    public static final RuleId TF_SKIPS_MINOR = new RuleId("tf-skips-minor");
    public static final RuleId TF_STALE = new RuleId("tf-stale");
    public static final RuleId TF_UNCONFIGURED = new RuleId("tf-unconfigured");
    public static final RuleId TF_UNKNOWN_VALUE = new RuleId("tf-unknown-value");
    public static final RuleId TF_UNRELATED = new RuleId("tf-unrelated");
    public static final RuleId TF_VALUES_KEPT = new RuleId("tf-values-kept");
    public static final RuleId TF_VERSION_DOWN = new RuleId("tf-version-down");
    public static final RuleId TF_WRONG_CLUSTER = new RuleId("tf-wrong-cluster");

    // Releases
    public static final RuleId RELEASE_BEHIND = new RuleId("release-behind");
    public static final RuleId RELEASE_DRIFT = new RuleId("release-drift");
    public static final RuleId RELEASE_UNPINNED = new RuleId("release-unpinned");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public RuleId {}

    @Override
    public int compareTo(RuleId other) {
        return text.compareTo(other.text);
    }

    @Override
    public String toString() {
        return text;
    }
}
