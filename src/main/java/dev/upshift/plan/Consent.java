package dev.upshift.plan;

import dev.upshift.model.Names;

/** A risk that the user accepted by name, with a flag of {@code plan}. */
public record Consent(Kind kind, String name) {
    public enum Kind {
        /** Named by node group: delete pods in spite of their budgets. */
        FORCE_NODEGROUP,
        /** Named by version: hop in spite of EKS's readiness insights. */
        FORCE_INSIGHTS,
        /** Named {@code ADDON:PATH}: lose a setting that adoption cannot carry over. */
        ACCEPT_LOSS,
        /** Named {@code NAMESPACE/NAME}: restart a workload in spite of its {@link Origin.Hazard}s. */
        ALLOW_RESTART,
        /** Named {@code NAMESPACE/NAME}: evict a bare pod, or pods with emptyDir data. */
        ALLOW_EVICTION,
        /** Named by component: leave the image's tag and digest out of its Helm values. */
        UNPIN_IMAGE
    }

    /** As the user types it. */
    @Override
    public String toString() {
        return "--" + Names.of(kind) + " " + name;
    }
}
