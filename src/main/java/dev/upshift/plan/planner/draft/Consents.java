package dev.upshift.plan.planner.draft;

import static dev.upshift.model.UpshiftException.usage;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Words;
import dev.upshift.plan.Consent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The risks that the user accepted with explicit flags. A flag that planning never needs is refused as a mistake. */
public final class Consents {
    private final Set<Consent> given = new LinkedHashSet<>();
    private final Set<Consent> asked = new LinkedHashSet<>();

    Consents(List<Consent> consents) {
        consents.stream().map(Consents::normalized).forEach(given::add);
    }

    public boolean grants(Consent consent) {
        asked.add(consent);
        return given.contains(consent);
    }

    List<Consent> given() {
        return List.copyOf(given);
    }

    void requireAllApply() {
        for (Consent consent : given) {
            if (!asked.contains(consent)) {
                List<String> names = asked.stream()
                        .filter(other -> other.kind() == consent.kind())
                        .map(Consent::name)
                        .toList();
                throw usage(
                        consent + " names no " + subjectOf(consent.kind()) + ", so it would have no effect.",
                        names.isEmpty()
                                ? "Remove the option."
                                : "Remove the option, or name one of: " + Words.some(names) + ".");
            }
        }
    }

    /** A version may be typed as {@code v1.33} or {@code 1.33.2}. */
    private static Consent normalized(Consent consent) {
        if (consent.kind() != Consent.Kind.FORCE_INSIGHTS) {
            return consent;
        }
        return KubeVersion.tryParse(consent.name())
                .map(version -> new Consent(consent.kind(), version.toString()))
                .orElse(consent);
    }

    private static String subjectOf(Consent.Kind kind) {
        return switch (kind) {
            case FORCE_NODEGROUP -> "node group that this plan updates";
            case FORCE_INSIGHTS -> "control plane version that this plan moves to";
            case ACCEPT_LOSS -> "setting that adoption would lose";
            case ALLOW_RESTART -> "workload that this plan can restart";
            case ALLOW_EVICTION -> "bare pod, or workload with emptyDir data, on the nodes that this plan drains";
            case UNPIN_IMAGE -> "component that this plan upgrades and whose values pin its image";
        };
    }
}
