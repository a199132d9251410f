package dev.upshift.catalog;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.FeatureUsage;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The effect of each {@link FeatureUsage}, and the Kubernetes version from which it applies. */
public record BreakingChanges(LocalDate asOf, List<String> sources, Map<FeatureUsage.Kind, Change> changes) {

    /**
     * @param from missing for a change that does not depend on the Kubernetes version
     * @param stored the severity for an object that a cluster holds already, where that differs
     * @param standing whether it is still reported for a cluster that is past {@code from}
     * @param what ends a sentence that starts with the object
     */
    public record Change(
            @Nullable KubeVersion from,
            Severity severity,
            @Nullable Severity stored,
            boolean standing,
            String what,
            String why,
            String fix) {
        public boolean appliesAt(KubeVersion version) {
            return from == null || version.isAtLeast(from);
        }
    }

    public Optional<Change> of(FeatureUsage.Kind kind) {
        return Optional.ofNullable(changes.get(kind));
    }
}
