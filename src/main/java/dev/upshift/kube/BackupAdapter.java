package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFields;
import dev.upshift.kube.client.Request;
import dev.upshift.port.BackupPort;
import dev.upshift.port.PortException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Stores backups as immutable Secrets, each with one key that can be read with kubectl alone. */
record BackupAdapter(ApiServer server) implements BackupPort.Writer {
    private static final String NAMESPACE = "kube-system";
    private static final String KEY = "content";
    private static final String PACKED_KEY = "content.gz";
    /** A Secret can hold at most 1 MiB. */
    private static final int MOST_PLAIN_BYTES = 900_000;

    @Override
    public Optional<String> read(String name) {
        return server.find(ApiResource.SECRETS, NAMESPACE, name)
                .map(secret -> contentOf(secret.path("data")))
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    @Override
    public void create(String name, String content) {
        ObjectNode secret = KubeFields.object()
                .put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("type", "upshift.dev/backup")
                .put("immutable", true);
        secret.putObject("metadata")
                .put("name", name)
                .putObject("labels")
                .put("app.kubernetes.io/managed-by", "upshift");
        byte[] bytes = content.getBytes(StandardCharsets.UTF_8);
        boolean plain = bytes.length <= MOST_PLAIN_BYTES;
        secret.putObject("data")
                .put(plain ? KEY : PACKED_KEY, Base64.getEncoder().encodeToString(plain ? bytes : packed(bytes)));
        server.call(Request.create(ApiResource.SECRETS, NAMESPACE, secret));
    }

    private static byte[] contentOf(JsonNode data) {
        if (!data.has(PACKED_KEY)) {
            return Base64.getDecoder().decode(KubeFields.text(data, KEY));
        }
        try (InputStream in = new GZIPInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(KubeFields.text(data, PACKED_KEY))))) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new PortException(
                    PortException.Kind.REFUSED,
                    "The Secret that stores the backup is damaged.",
                    "Use the copy of the backup that is saved next to the plan file.",
                    e);
        }
    }

    private static byte[] packed(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }
}
