package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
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
        DEPLOYMENT(ObjectKind.DEPLOYMENT),
        STATEFUL_SET(ObjectKind.STATEFUL_SET),
        DAEMON_SET(ObjectKind.DAEMON_SET);

        private final ObjectKind object;

        Kind(ObjectKind object) {
            this.object = object;
        }

        public ObjectRef named(String namespace, String name) {
            return object.named(namespace, name);
        }

        public static Optional<Kind> of(ObjectRef ref) {
            for (Kind kind : values()) {
                if (ref.is(kind.object)) {
                    return Optional.of(kind);
                }
            }
            return Optional.empty();
        }
    }

    public record Replicas(int desired, int ready, int updated) {}

    /**
     * @param maxUnavailable with Kubernetes's default filled in: 25% for a Deployment, 1 for the others
     * @param state as {@code kubectl rollout status} would judge it
     */
    public record Rollout(
            Style style, IntOrPercent maxUnavailable, IntOrPercent maxSurge, boolean paused, RolloutState state) {

        public Rollout withPace(Pace pace) {
            return new Rollout(style, pace.maxUnavailable(), pace.maxSurge(), paused, state);
        }

        public Rollout withState(RolloutState next) {
            return new Rollout(style, maxUnavailable, maxSurge, paused, next);
        }
    }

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
        return kind.named(namespace, name);
    }

    public boolean isHealthy() {
        return replicas.ready() >= replicas.desired();
    }

    public Workload withRollout(Rollout next, Replicas count) {
        return copy(template, next, count, restartMark, leftFargate);
    }

    public Workload withTemplate(PodSpec next, @Nullable String mark, @Nullable PlacementPatch placement) {
        return copy(next, rollout, replicas, mark, placement);
    }

    private Workload copy(
            PodSpec spec, Rollout next, Replicas count, @Nullable String mark, @Nullable PlacementPatch placement) {
        return new Workload(kind, namespace, name, owner, selector, podLabels, spec, next, count, mark, placement);
    }
}
