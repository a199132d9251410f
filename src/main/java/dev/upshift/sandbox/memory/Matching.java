package dev.upshift.sandbox.memory;

import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.PodSpec;
import dev.upshift.model.kube.Taint;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Kubernetes rules for selectors and taints. They are implemented separately here, so that they can catch the
 * planners' mistakes.
 */
final class Matching {
    private static final Taint CORDON = new Taint("node.kubernetes.io/unschedulable", "", Taint.Effect.NO_SCHEDULE);

    private Matching() {}

    static boolean selects(@Nullable LabelSelector selector, Map<String, String> labels) {
        if (selector == null) {
            return false;
        }
        for (LabelSelector.Requirement requirement : selector.requirements()) {
            if (!holds(requirement, labels.get(requirement.key()))) {
                return false;
            }
        }
        return true;
    }

    private static boolean holds(LabelSelector.Requirement requirement, @Nullable String value) {
        return switch (requirement.operator()) {
            case IN -> value != null && requirement.values().contains(value);
            case NOT_IN -> value == null || !requirement.values().contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> compare(value, requirement.values()) > 0;
            case LT -> compare(value, requirement.values()) < 0;
        };
    }

    /** What is not a number is neither greater nor less. */
    private static int compare(@Nullable String value, List<String> bounds) {
        try {
            return value == null || bounds.isEmpty()
                    ? 0
                    : Long.compare(Long.parseLong(value), Long.parseLong(bounds.get(0)));
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    /** By labels and taints alone. */
    static boolean suits(Node node, PodSpec spec) {
        boolean selected = spec.nodeTerms().isEmpty();
        for (LabelSelector term : spec.nodeTerms()) {
            selected |= selects(term, node.labels());
        }
        for (Taint taint : node.taints()) {
            selected &= taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE
                    || taint.key().equals(CORDON.key())
                    || tolerates(spec, taint);
        }
        return selected;
    }

    static boolean prefersToAvoid(Node node, PodSpec spec) {
        for (Taint taint : node.taints()) {
            if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE && !tolerates(spec, taint)) {
                return true;
            }
        }
        return false;
    }

    static boolean toleratesCordon(PodSpec spec) {
        return tolerates(spec, CORDON);
    }

    private static boolean tolerates(PodSpec spec, Taint taint) {
        return spec.tolerations().stream()
                .anyMatch(toleration -> allows(toleration.key(), taint.key())
                        && allows(toleration.value(), taint.value())
                        && allows(toleration.effect(), taint.effect()));
    }

    private static boolean allows(@Nullable Object wanted, Object actual) {
        return wanted == null || wanted.equals(actual);
    }

    static boolean selects(FargateProfile profile, Pod pod) {
        return profile.selectors().stream()
                .anyMatch(selector -> fits(selector.namespace(), pod.namespace())
                        && selector.labels().entrySet().stream().allMatch(wanted -> hasLabel(pod, wanted)));
    }

    private static boolean hasLabel(Pod pod, Map.Entry<String, String> wanted) {
        return pod.labels().entrySet().stream()
                .anyMatch(label -> fits(wanted.getKey(), label.getKey()) && fits(wanted.getValue(), label.getValue()));
    }

    private static boolean fits(String wildcards, String text) {
        return text.matches(("\\Q" + wildcards + "\\E").replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }
}
