package dev.upshift.sandbox.spec;

import dev.upshift.model.Durations;
import java.time.Duration;

/** An operation that takes time, with its duration on EKS and its duration in a model that runs in real time. */
public enum Timing {
    CONTROL_PLANE_UPDATE("10m", "1s"),
    API_SERVER_SWAP("45s", "100ms"),
    STATUS_LAG("30s", "400ms"),
    VERSION_FLIP("30s", "600ms"),
    HIDDEN_WORK("4m", "2s"),
    FARGATE_LAG("3m", "2s"),
    NODE_BOOT("90s", "100ms"),
    JOIN_LIMIT("15m", "90s"),
    DRAIN_LIMIT("15m", "90s"),
    /** The time between the end of a drain and the termination of the instance. */
    TERMINATION_WAIT("60s", "100ms"),
    /** How long EKS's lifecycle hook holds an instance that cannot drain when its group scales in. */
    LIFECYCLE_HOOK("30m", "30s"),
    /** How long EKS drains the nodes of a group that is deleted. */
    DELETION_DRAIN("5m", "5s"),
    PROFILE_DELETION("2m", "500ms"),
    CONFIG_UPDATE("10s", "100ms"),
    ADDON_START("15s", "100ms"),
    ADDON_LIMIT("20m", "90s"),
    INSIGHTS_REFRESH("20s", "200ms"),
    /** The time until Karpenter and Auto Mode notice a control plane upgrade. */
    DRIFT_DELAY("5m", "500ms"),
    /** From a pod's placement until it is Ready, image pull included. */
    POD_START("10s", "100ms"),
    POD_STOP("5s", "100ms"),
    /** How long an operator takes to notice a cordon or an eviction, and to move its pod. */
    OPERATOR_MOVE("30s", "200ms"),
    /** How long a Job or a CI runner goes on once its node is cordoned. A snapshot does not tell how much work is left. */
    JOB_REMAINDER("5m", "1s"),
    /** How often EKS tries an eviction again, or looks at what it waits for. */
    RETRY("5s", "150ms");

    private final Duration realistic;
    private final Duration brisk;

    Timing(String realistic, String brisk) {
        this.realistic = Durations.parse(realistic);
        this.brisk = Durations.parse(brisk);
    }

    Duration realistic() {
        return realistic;
    }

    Duration brisk() {
        return brisk;
    }
}
