package dev.upshift.sandbox.memory;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.store.Json;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Helm's records in the in-memory cluster. Of a release's values, they have only the pinned images. */
record MemoryHelmStorage(MemoryApi api) implements HelmStoragePort.Writer {
    @Override
    public ReleaseHistory history(ObjectRef release) {
        return new MemoryInventory(api.reach()).history(release);
    }

    @Override
    public ObjectNode values(ObjectRef release, int revision) {
        ObjectNode values = Json.MAPPER.createObjectNode();
        history(release).revisions().stream()
                .filter(one -> one.number() == revision)
                .flatMap(one -> one.imageValues().stream())
                .forEach(path -> {
                    int last = path.lastIndexOf('.');
                    values.withObject("/" + path.substring(0, last).replace('.', '/'))
                            .put(path.substring(last + 1), "pinned");
                });
        return values;
    }

    @Override
    public void discardRevision(ObjectRef release, int revision) {
        List<Revision> kept = history(release).revisions().stream()
                .filter(one -> one.number() != revision || !one.isPending())
                .toList();
        api.reach().controllers.releases.put(release, new ReleaseHistory(release, kept));
    }

    @Override
    public StoredRelease stored(ObjectRef release, int revision) {
        return new StoredRelease(
                release, revision, Json.MAPPER.createObjectNode().set("config", values(release, revision)));
    }
}
