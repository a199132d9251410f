package dev.upshift.port;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.StoredRelease;
import tools.jackson.databind.node.ObjectNode;

/** Helm's records of its releases, which are Secrets. Reading them needs no helm binary. */
public interface HelmStoragePort {
    ReleaseHistory history(ObjectRef release);

    /** The user's values in that revision. They can hold secrets. */
    ObjectNode values(ObjectRef release, int revision);

    StoredRelease stored(ObjectRef release, int revision);

    interface Writer extends HelmStoragePort {
        /** Deletes Helm's record of a revision that never finished. Nothing that the revision made is touched. */
        void discardRevision(ObjectRef release, int revision);
    }
}
