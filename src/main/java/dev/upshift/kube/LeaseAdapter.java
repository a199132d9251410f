package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.port.LeasePort;
import dev.upshift.port.PortException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stores the cluster lock in a Kubernetes Lease. The Lease's resource version is used as the revision. */
record LeaseAdapter(ApiServer server) implements LeasePort.Writer {
    private static final String NAMESPACE = "kube-system";
    private static final String NAME = "upshift";
    private static final String NOTE = "upshift.dev/note";
    private static final String DURATION = "upshift.dev/duration";
    private static final DateTimeFormatter MICRO_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    @Override
    public Optional<Lease> read() {
        return server.find(ApiResource.LEASES, NAMESPACE, NAME).map(LeaseAdapter::lease);
    }

    @Override
    public Lease create(Content content) {
        ObjectNode lease =
                fields(content).put("apiVersion", "coordination.k8s.io/v1").put("kind", "Lease");
        lease.withObject("/metadata").put("name", NAME);
        lease.withObject("/metadata/labels").put("app.kubernetes.io/managed-by", "upshift");
        return lease(server.call(Request.create(ApiResource.LEASES, NAMESPACE, lease)));
    }

    /** A patch, because a PUT would create a Lease that has been deleted, whatever revision it names. */
    @Override
    public Lease replace(String revision, Content content) {
        ObjectNode patch = fields(content);
        patch.withObject("/metadata").put("resourceVersion", revision);
        try {
            return lease(server.call(Request.patch(ApiResource.LEASES, NAMESPACE, NAME, patch)));
        } catch (PortException e) {
            if (e.kind() != PortException.Kind.NOT_FOUND) {
                throw e;
            }
            throw new PortException(
                    PortException.Kind.CONFLICT,
                    "The Lease " + NAMESPACE + "/" + NAME + " was deleted while it was in use.",
                    "Run the same command again.",
                    e);
        }
    }

    private static ObjectNode fields(Content content) {
        ObjectNode lease = KubeFields.object();
        lease.withObject("/metadata/annotations")
                .put(NOTE, content.note())
                .put(DURATION, content.duration().toString());
        lease.putObject("spec")
                .put("holderIdentity", content.holder())
                .put(
                        "leaseDurationSeconds",
                        Math.max(1, content.duration().plusMillis(999).toSeconds()))
                .put("renewTime", MICRO_TIME.format(content.renewedAt()));
        return lease;
    }

    private static Lease lease(JsonNode lease) {
        JsonNode spec = lease.path("spec");
        String renewed = KubeFields.optionalText(spec, "renewTime");
        return new Lease(
                KubeFields.text(lease.path("metadata"), "resourceVersion"),
                new Content(
                        KubeFields.optionalText(spec, "holderIdentity"),
                        duration(lease),
                        renewed == null ? Instant.EPOCH : Instant.parse(renewed),
                        KubeFields.text(lease.at("/metadata/annotations"), NOTE)));
    }

    /** A Lease that someone wrote by hand has only the whole seconds. */
    private static Duration duration(JsonNode lease) {
        try {
            return Duration.parse(KubeFields.text(lease.at("/metadata/annotations"), DURATION));
        } catch (DateTimeParseException e) {
            return Duration.ofSeconds(KubeFields.count(lease.path("spec"), "leaseDurationSeconds"));
        }
    }
}
