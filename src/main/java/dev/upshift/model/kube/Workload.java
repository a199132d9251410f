package dev.upshift.model.kube;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A Deployment, StatefulSet or DaemonSet.
 *
 * @param owner Argo CD, Flux or Helm where their labels or annotations are on the object, in that order; otherwise
 *     Upshift
 * @param restartMark the value of {@link #RESTART_MARK} on the pod template
 */
public record Workload(
        Kind kind,
        String namespace,
        String name,
        Owner owner,
        LabelSelector selector,
        Map<String, String> podLabels,
        PodSpec template,
        Rollout rollout,
        Replicas replicas,
        @Nullable String restartMark,
        @Nullable PlacementPatch leftFargate)
        implements PodTemplateOwner {

    public static final String RESTART_MARK = "upshift.dev/restart";

    public enum Kind {
        DEPLOYMENT("Deployment"),
        STATEFUL_SET("StatefulSet"),
        DAEMON_SET("DaemonSet");

        private final String apiName;

        Kind(String apiName) {
            this.apiName = apiName;
        }

        public static Optional<Kind> of(ObjectRef ref) {
            return Arrays.stream(values())
                    .filter(kind -> kind.apiName.equals(ref.kind()))
                    .findFirst();
        }
    }

    public record Replicas(int desired, int ready, int updated) {}

    /**
     * @param maxUnavailable with Kubernetes's default filled in: 25% for a Deployment, 1 for the others
     * @param state as {@code kubectl rollout status} would judge it
     */
    public record Rollout(
            Style style, IntOrPercent maxUnavailable, IntOrPercent maxSurge, boolean paused, RolloutState state) {}

    public enum Style {
        ROLLING,
        RECREATE,
        /** A template change replaces no pods, or not all: {@code OnDelete}, or a partition above zero. */
        MANUAL
    }

    public enum RolloutState {
        FINISHED,
        PROGRESSING,
        DEADLINE_EXCEEDED
    }

    /** The {@code maxUnavailable} and {@code maxSurge} of a rolling update. */
    public record Pace(IntOrPercent maxUnavailable, IntOrPercent maxSurge) {
        /** Each new pod is Ready before an old one is terminated. */
        public static final Pace SURGE_FIRST = new Pace(new IntOrPercent(0, false), new IntOrPercent(1, false));
    }

    public Pace pace() {
        return new Pace(rollout.maxUnavailable(), rollout.maxSurge());
    }

    @Override
    public ObjectRef ref() {
        return ObjectRef.of(kind.apiName, namespace, name);
    }

    public boolean isHealthy() {
        return replicas.ready() >= replicas.desired();
    }
}
