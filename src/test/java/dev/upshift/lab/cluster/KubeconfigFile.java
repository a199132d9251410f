package dev.upshift.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes kubeconfigs with one context, named {@code lab}. */
public final class KubeconfigFile {
    private KubeconfigFile() {}

    public static ObjectNode cluster(URI server, Authority authority) {
        return YamlTemplates.object("{server: %s, certificate-authority-data: %s}", server, authority.data());
    }

    public static ObjectNode user(Authority.Identity identity) {
        return YamlTemplates.object(
                "{client-certificate-data: %s, client-key-data: %s}",
                identity.certificatePem().getBytes(UTF_8), identity.keyPem().getBytes(UTF_8));
    }

    public static Path write(Path file, JsonNode cluster, JsonNode user) {
        JsonNode content = YamlTemplates.object("""
                apiVersion: v1
                kind: Config
                clusters: [{name: lab, cluster: %s}]
                users: [{name: lab, user: %s}]
                contexts: [{name: lab, context: {cluster: lab, user: lab}}]
                current-context: lab
                """, cluster, user);
        try {
            return Files.writeString(file, content.toPrettyString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
