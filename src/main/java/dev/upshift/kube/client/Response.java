package dev.upshift.kube.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A response from the API server. Its body stays compressed as it was received. */
public final class Response {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final int status;
    private final byte[] body;
    private final boolean gzipped;

    Response(int status, byte[] body, boolean gzipped) {
        this.status = status;
        this.body = body;
        this.gzipped = gzipped;
    }

    public int status() {
        return status;
    }

    public boolean isSuccess() {
        return status / 100 == 2;
    }

    public InputStream open() throws IOException {
        InputStream raw = new ByteArrayInputStream(body);
        return gzipped ? new GZIPInputStream(raw, BUFFER_BYTES) : raw;
    }

    /** The first cause that a Status object gives, which says more than its message. */
    public Optional<String> cause() {
        return Optional.ofNullable(KubeFields.optionalText(statusObject().at("/details/causes/0"), "message"));
    }

    /** Returns the message of the server's Status object. A proxy in between may have returned a different body. */
    public String message() {
        return statusObject().path("message").asString("HTTP status " + status);
    }

    /** Whether the API server itself answered, and not a Service behind its proxy. */
    public boolean isStatusObject() {
        return statusObject().path("kind").asString("").equals("Status");
    }

    private JsonNode statusObject() {
        try (InputStream in = open()) {
            return KubeFields.MAPPER.readTree(in);
        } catch (IOException | JacksonException e) {
            return KubeFields.MAPPER.missingNode();
        }
    }
}
