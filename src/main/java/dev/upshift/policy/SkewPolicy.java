package dev.upshift.policy;

import dev.upshift.model.KubeVersion;

/**
 * Defines how far a kubelet or kube-proxy may be from the API server, following the
 * <a href="https://kubernetes.io/releases/version-skew-policy/">version skew policy</a>.
 */
public final class SkewPolicy {
    public static final int MAX_MINORS_BEHIND = 3;

    /** The limit for a kubelet or kube-proxy older than {@link #WIDER_SKEW_SINCE}. */
    private static final int FORMER_MAX_MINORS_BEHIND = 2;

    private static final KubeVersion WIDER_SKEW_SINCE = new KubeVersion(1, 25);

    private SkewPolicy() {}

    /** The same rule holds for kube-proxy. */
    public static boolean allows(KubeVersion controlPlane, KubeVersion kubelet) {
        int limit = kubelet.isBefore(WIDER_SKEW_SINCE) ? FORMER_MAX_MINORS_BEHIND : MAX_MINORS_BEHIND;
        return !kubelet.isAfter(controlPlane) && kubelet.minorsBehind(controlPlane) <= limit;
    }

    public static boolean isTooOld(KubeVersion kubelet, KubeVersion controlPlane) {
        return kubelet.isBefore(controlPlane) && !allows(controlPlane, kubelet);
    }
}
