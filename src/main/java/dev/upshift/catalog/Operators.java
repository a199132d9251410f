package dev.upshift.catalog;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Describes how operators react when a node with their pods is drained. The header of {@code operators.yaml} explains
 * each field.
 */
public record Operators(LocalDate asOf, List<String> sources, Map<String, Operator> operators) {

    public enum Drain {
        SWITCHOVER,
        ON_CORDON,
        ON_EVICTION,
        WHEN_HEALTHY,
        NEVER,
        FINISHES
    }

    /** The label that holds a database pod's role, and its two values. */
    public record Roles(String label, String primary, String replica) {}

    public record Operator(
            String title,
            Map<String, String> labels,
            Map<String, List<String>> exceptLabels,
            @Nullable String groupLabel,
            Drain drain,
            @Nullable Roles roles,
            boolean restartsOnCordon,
            @Nullable String needsImage,
            List<String> vitalLabels,
            String how,
            String fix) {

        public Operator {
            if (labels.isEmpty()) {
                throw new IllegalArgumentException("an operator needs labels to recognise its pods by");
            }
            if ((drain == Drain.SWITCHOVER) != (roles != null)) {
                throw new IllegalArgumentException("roles and 'drain: switchover' go together");
            }
        }

        private boolean manages(Map<String, String> podLabels) {
            return PodLabels.match(labels, podLabels)
                    && exceptLabels.entrySet().stream()
                            .noneMatch(label -> label.getValue().contains(podLabels.getOrDefault(label.getKey(), "")));
        }

        public boolean isPrimary(Pod pod) {
            return roles != null && roles.primary().equals(pod.labels().get(roles.label()));
        }

        /** The same for all the pods of one database or cluster. */
        public String groupOf(Pod pod) {
            return title + "/" + pod.namespace() + "/"
                    + (groupLabel == null ? "" : pod.labels().getOrDefault(groupLabel, ""));
        }
    }

    public Optional<Operator> of(Pod pod) {
        for (Operator operator : operators.values()) {
            if (operator.manages(pod.labels())) {
                return Optional.of(operator);
            }
        }
        return Optional.empty();
    }

    /** A pod of a Job, or a CI runner: it ends by itself, and an eviction loses its work. */
    public boolean runsToCompletion(Pod pod) {
        return pod.isControlledBy(ObjectKind.JOB)
                || (Workload.Kind.of(pod.controllerOrSelf()).isEmpty()
                        && of(pod).filter(operator -> operator.drain() == Drain.FINISHES)
                                .isPresent());
    }
}
