package dev.upshift.plan;

import dev.upshift.model.Names;

/** A risk that the user accepted with an explicit flag of {@code plan} that names the affected object. */
public record Consent(Kind kind, String name) {
    public enum Kind {
        /** Names a node group whose pods may be deleted in spite of their PDBs. */
        FORCE_NODEGROUP,
        /** Names a version to which the control plane may move in spite of EKS cluster insights. */
        FORCE_INSIGHTS,
        /** Names, as {@code ADDON:PATH}, a setting that may be lost when the add-on is adopted. */
        ACCEPT_LOSS,
        /** Names, as {@code NAMESPACE/NAME}, a workload that may restart in spite of its {@link Origin.Hazard}s. */
        ALLOW_RESTART,
        /** Names, as {@code NAMESPACE/NAME}, a bare pod or a workload with emptyDir data that may be evicted. */
        ALLOW_EVICTION,
        /** Names a component whose image tag and digest may be removed from its Helm values. */
        UNPIN_IMAGE;

        public String flag() {
            return "--" + Names.of(this);
        }
    }

    /** Returns the flag as the user types it. */
    @Override
    public String toString() {
        return kind.flag() + " " + name;
    }
}
