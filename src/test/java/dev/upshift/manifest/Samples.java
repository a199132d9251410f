package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.store.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Files for scans to read. */
public final class Samples {
    public static final String OLD_JOB = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata:\n  name: old\n";

    private Samples() {}

    /** A revision's Secret, as the API server gives it. Its values hold a password. */
    public static ObjectNode helmSecret(String release, int revision, String status, String manifest) {
        ObjectNode stored = Json.MAPPER
                .createObjectNode()
                .put("name", release)
                .put("namespace", "shop")
                .put("manifest", manifest);
        stored.withObject("/chart/metadata")
                .put("name", release)
                .put("version", "1.0.0")
                .put("appVersion", "v1.17.2");
        stored.putObject("config").put("password", "CANARY");
        return helmSecret(release, revision, status, stored.toString().getBytes(UTF_8));
    }

    /** @param stored the release's record, before it is packed */
    public static ObjectNode helmSecret(byte[] stored) {
        return helmSecret("web", 1, "deployed", stored);
    }

    private static ObjectNode helmSecret(String release, int revision, String status, byte[] stored) {
        ObjectNode secret = Json.MAPPER
                .createObjectNode()
                .put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("type", "helm.sh/release.v1");
        secret.putObject("metadata")
                .put("namespace", "shop")
                .put("name", "sh.helm.release.v1." + release + ".v" + revision)
                .putObject("labels")
                .put("owner", "helm")
                .put("name", release)
                .put("status", status)
                .put("version", Integer.toString(revision));
        secret.putObject("data")
                .put(
                        "release",
                        Base64.getEncoder().encodeToString(Base64.getEncoder().encode(gzip(stored))));
        return secret;
    }

    static byte[] gzip(byte[] bytes) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return packed.toByteArray();
    }

    static byte[] archive(String name, byte[] content) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var tar = new TarArchiveOutputStream(bytes)) {
            var entry = new TarArchiveEntry(name);
            entry.setSize(content.length);
            tar.putArchiveEntry(entry);
            tar.write(content);
            tar.closeArchiveEntry();
        }
        return gzip(bytes.toByteArray());
    }

    /** Each finding as "rule file:line name", and then each unread source as "unread file:line". */
    public static List<String> summary(JsonNode result) {
        Function<JsonNode, String> place = entry -> entry.at("/source/file").asString("") + ":"
                + entry.at("/source/line").asString("");
        return Stream.concat(
                        result.path("findings")
                                .valueStream()
                                .map(finding -> finding.path("rule").asString() + " " + place.apply(finding) + " "
                                        + finding.at("/object/name").asString("")),
                        result.path("unread").valueStream().map(unread -> "unread " + place.apply(unread)))
                .toList();
    }
}
