package dev.upshift.sandbox.eks;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.Nodegroup;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An EC2 instance of a managed node group. Its name is its node's.
 *
 * @param since when it entered its stage
 */
record Instance(String name, String group, String subnetId, String type, Launch launch, Stage stage, Instant since) {

    /**
     * The configuration that a node group launches instances with. An instance with a different one is due for
     * replacement.
     */
    record Launch(KubeVersion kubelet, @Nullable String release, Nodegroup.@Nullable Template template) {}

    enum Stage {
        BOOTING,
        RUNNING,
        DRAINING,
        /** Drained, and about to be terminated. */
        DRAINED
    }

    Instance enter(Stage next, Instant now) {
        return new Instance(name, group, subnetId, type, launch, next, now);
    }

    Instance withLaunch(Launch other) {
        return new Instance(name, group, subnetId, type, other, stage, since);
    }

    boolean isLeaving() {
        return stage == Stage.DRAINING || stage == Stage.DRAINED;
    }
}
