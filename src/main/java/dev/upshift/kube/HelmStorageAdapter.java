package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Lists;
import dev.upshift.kube.client.Request;
import dev.upshift.manifest.HelmStorage;
import dev.upshift.model.Names;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.controller.StoredRelease;
import dev.upshift.port.HelmStoragePort;
import dev.upshift.port.PortException;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and deletes the Secrets in which Helm stores the revisions of its releases. */
record HelmStorageAdapter(ApiServer server) implements HelmStoragePort.Writer {
    /** Each Secret can be as large as a megabyte. */
    private static final int PAGE_SIZE = 5;

    @Override
    public ReleaseHistory history(ObjectRef release) {
        List<Revision> revisions = read(release, "", this::revisionOf).stream()
                .sorted(Comparator.comparingInt(Revision::number))
                .toList();
        return new ReleaseHistory(release, revisions);
    }

    @Override
    public ObjectNode values(ObjectRef release, int revision) {
        return stored(release, revision).values();
    }

    @Override
    public StoredRelease stored(ObjectRef release, int revision) {
        return read(
                        release,
                        ",version=" + revision,
                        (secret, stored) -> new StoredRelease(release, revision, whole(stored)))
                .stream()
                .findFirst()
                .orElseThrow(() -> new PortException(
                        PortException.Kind.NOT_FOUND,
                        release + " has no revision " + revision + ".",
                        "Run the same command again."));
    }

    /** Deletes a pending revision, unless it has finished in the meantime. */
    @Override
    public void discardRevision(ObjectRef release, int revision) {
        for (JsonNode metadata : read(
                release,
                ",version=" + revision + ",status in (pending-install,pending-upgrade,pending-rollback)",
                (secret, stored) -> secret.path("metadata"))) {
            ObjectNode options = KubeFields.object();
            options.putObject("preconditions").set("resourceVersion", metadata.path("resourceVersion"));
            server.call(new Request(
                    Request.Verb.DELETE,
                    "secrets",
                    ApiResource.SECRETS.path(release.namespace(), KubeFields.text(metadata, "name")),
                    options));
        }
    }

    private <T> List<T> read(
            ObjectRef release, String moreLabels, BiFunction<JsonNode, HelmStorage.Revision, T> mapper) {
        Request page = new Request(
                        Request.Verb.LIST,
                        "secrets",
                        ApiResource.SECRETS.path(release.namespace()) + "?limit=" + PAGE_SIZE,
                        null)
                .labelled("owner=helm,name=" + release.name() + moreLabels);
        return new Lists(server)
                .read(
                        page,
                        secret -> HelmStorage.revisionIn(
                                        secret,
                                        ObjectKind.SECRET.named(KubeFields.namespace(secret), KubeFields.name(secret)),
                                        Source.of(Source.Type.HELM))
                                .map(stored -> mapper.apply(secret, stored)));
    }

    private Revision revisionOf(JsonNode secret, HelmStorage.Revision stored) {
        JsonNode record = whole(stored);
        JsonNode chart = record.at("/chart/metadata");
        Revision.State state = Stream.of(Revision.State.values())
                .filter(known -> Names.of(known).equals(stored.status()))
                .findFirst()
                .orElse(Revision.State.OTHER);
        boolean ours = KubeFields.text(secret.at("/metadata/labels"), Revision.LABEL)
                .equals(Integer.toString(stored.number()));
        String name = KubeFields.text(chart, "name");
        String version = KubeFields.text(chart, "version");
        boolean serverSide = KubeFields.text(record, "apply_method").equals("ssa");
        return new Revision(
                stored.number(), state, name, version, ours, serverSide, Revision.pinsIn(record.path("config")));
    }

    private static JsonNode whole(HelmStorage.Revision stored) {
        return HelmStorage.whole(stored)
                .orElseThrow(() -> new PortException(
                        PortException.Kind.REFUSED,
                        "Helm's record of " + stored + " is damaged.",
                        "Check it with 'helm history'."));
    }
}
