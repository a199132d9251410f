package dev.upshift.plan.planner.draft;

import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.settings.Hook;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Rough durations, from published upgrade logs and EKS's documented waits. They are never used as timeouts. */
public final class Estimates {
    public static final Duration CONTROL_PLANE = Duration.ofMinutes(12);
    public static final Duration ADDON = Duration.ofMinutes(2);
    public static final Duration CONFIG_UPDATE = Duration.ofSeconds(30);
    public static final Duration SCALE_DOWN = Duration.ofMinutes(5);
    public static final Duration SCALE_UP = Duration.ofMinutes(4);
    public static final Duration PATCH = Duration.ofSeconds(10);
    public static final Duration VERIFY = Duration.ofMinutes(1);

    public static final Duration CANARY = Duration.ofSeconds(30);
    public static final Duration DELETION = Duration.ofMinutes(5);

    /** A new pod on a node that is there already, and its registration with a load balancer. */
    private static final Duration POD = Duration.ofSeconds(30);

    private static final Duration HOOK = Duration.ofMinutes(1);
    private static final Duration EMPTY_UPDATE = Duration.ofMinutes(1);
    /** Launching the first new nodes, and shrinking back at the end. */
    private static final Duration UPDATE_OVERHEAD = Duration.ofMinutes(4);
    /** A drain, EKS's minute of waiting after it, and a boot. */
    private static final Duration NODE_BATCH = Duration.ofMinutes(3);

    private static final Duration FARGATE_BATCH = Duration.ofSeconds(90);
    /** The default disruption budget of Karpenter and Auto Mode, assumed for all nodes outside managed node groups. */
    private static final IntOrPercent OTHER_NODES_AT_ONCE = new IntOrPercent(10, true);

    private Estimates() {}

    static Duration of(Hook hook) {
        return Collections.min(List.of(HOOK, hook.timeout()));
    }

    public static Duration nodegroupUpdate(int nodes, int atOnce) {
        return nodes == 0 ? EMPTY_UPDATE : UPDATE_OVERHEAD.plus(NODE_BATCH.multipliedBy(batches(nodes, atOnce)));
    }

    public static Duration replacement(int nodes) {
        return nodegroupUpdate(nodes, OTHER_NODES_AT_ONCE.roundedUp(nodes));
    }

    public static Duration move(int pods) {
        return PATCH.plus(POD.multipliedBy(pods));
    }

    public static Duration drain(int nodes, int atOnce) {
        return PATCH.plus(POD.multipliedBy(3L * batches(nodes, atOnce)));
    }

    public static Duration restart(int pods, int atOnce) {
        return FARGATE_BATCH.multipliedBy(batches(pods, atOnce));
    }

    private static int batches(int items, int atOnce) {
        int size = Math.max(1, atOnce);
        return (items + size - 1) / size;
    }
}
