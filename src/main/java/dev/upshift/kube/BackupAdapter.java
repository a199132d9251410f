package dev.upshift.kube;

import dev.upshift.port.BackupPort;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Backups as immutable Secrets, whose one key can be read with kubectl alone. */
record BackupAdapter(ApiServer server) implements BackupPort {
    private static final String NAMESPACE = "kube-system";
    private static final String KEY = "content";

    @Override
    public Optional<String> read(String name) {
        return server.find(ApiResource.SECRETS, NAMESPACE, name)
                .map(secret -> Base64.getDecoder().decode(Fields.text(secret.path("data"), KEY)))
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    @Override
    public void create(String name, String content) {
        ObjectNode secret = Fields.object()
                .put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("type", "upshift.dev/backup")
                .put("immutable", true);
        secret.putObject("metadata")
                .put("name", name)
                .putObject("labels")
                .put("app.kubernetes.io/managed-by", "upshift");
        secret.putObject("data").put(KEY, Base64.getEncoder().encodeToString(content.getBytes(StandardCharsets.UTF_8)));
        server.call(Request.create(ApiResource.SECRETS, NAMESPACE, secret));
    }
}
