package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.upshift.manifest.tree.Limits;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.Inventory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads Helm's release Secrets and ConfigMaps. There is one for each revision of a release. */
public final class HelmStorage {
    private static final String PAYLOAD = "release";

    private static final String SECRET_TYPE = "helm.sh/release.v1";
    private static final Pattern NAME = Pattern.compile("sh\\.helm\\.release\\.v1\\.(.+)\\.v(\\d{1,9})");

    private HelmStorage() {}

    /**
     * One revision, not yet decoded.
     *
     * @param encodings how many times the payload is in base64
     */
    public record Revision(
            String namespace, String name, int number, String status, String payload, int encodings, Source source) {
        @Override
        public String toString() {
            return namespace + "/" + name + " revision " + number;
        }
    }

    /** Empty unless the object is Helm's. */
    public static Optional<Revision> revisionIn(JsonNode object, ObjectRef ref, Source source) {
        JsonNode labels = object.at("/metadata/labels");
        boolean secret = ref.is(ObjectKind.SECRET);
        boolean helms = (secret && Trees.text(object, "type").equals(SECRET_TYPE))
                || ((secret || ref.is(ObjectKind.CONFIG_MAP))
                        && Trees.text(labels, "owner").equals("helm")
                        && labels.has("status"));
        if (!helms) {
            return Optional.empty();
        }
        Matcher name = NAME.matcher(ref.name());
        boolean named = name.matches();
        boolean plain = !object.path("data").has(PAYLOAD);
        JsonNode data = object.path(plain ? "stringData" : "data");
        return Optional.of(new Revision(
                requireNonNullElse(ref.namespace(), ""),
                named ? name.group(1) : labels.path("name").asString(ref.name()),
                named ? Integer.parseInt(name.group(2)) : labels.path("version").asInt(0),
                Trees.text(labels, "status"),
                Trees.text(data, PAYLOAD),
                secret && !plain ? 2 : 1,
                Mapping.placeOf(data, PAYLOAD, source)));
    }

    /** For each release, the revision that {@code helm upgrade} would compare with: the last deployed, or else the last. */
    public static List<Revision> current(List<Revision> revisions) {
        Map<List<String>, List<Revision>> releases = revisions.stream()
                .sorted(comparingInt(Revision::number).reversed())
                .collect(groupingBy(
                        revision -> List.of(revision.namespace(), revision.name()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return releases.values().stream()
                .filter(newestFirst -> !newestFirst.get(0).status().equals("uninstalled"))
                .map(newestFirst -> newestFirst.stream()
                        .filter(revision -> revision.status().equals("deployed"))
                        .findFirst()
                        .orElse(newestFirst.get(0)))
                .sorted(comparing(Revision::toString))
                .toList();
    }

    /**
     * Adds the release and the objects in its manifests. A release that cannot be decoded is added as an unreadable
     * source.
     */
    public static void read(
            Revision revision, Predicate<String> isDeprecated, Set<String> clusterScoped, Inventory.Builder found) {
        Source source = revision.source().as(Source.Type.HELM, revision.toString());
        try {
            JsonNode release = decode(revision);
            JsonNode chart = release.at("/chart/metadata");
            String namespace = release.path("namespace").asString(revision.namespace());
            found.add(new Inventory.HelmRelease(
                    namespace,
                    revision.name(),
                    revision.number(),
                    Trees.text(chart, "name"),
                    Trees.text(chart, "version"),
                    Trees.text(chart, "appVersion")));
            KubeObjectReader reader = new KubeObjectReader(isDeprecated, found);
            reader.readStored(Trees.text(release, "manifest"), source, namespace, clusterScoped);
            for (JsonNode hook : release.path("hooks")) {
                reader.readStored(
                        Trees.text(hook, "manifest"),
                        source.as(Source.Type.HELM_HOOK, source.name()),
                        namespace,
                        clusterScoped);
            }
        } catch (Unreadable e) {
            found.add(UnreadableSource.of(source, "Helm release " + revision + " cannot be read. " + e.reason()));
        }
    }

    /** The record as Helm wrote it, values and all. Empty if it is damaged. */
    public static Optional<JsonNode> whole(Revision revision) {
        try {
            return Optional.of(JsonMapper.shared().readTree(unpack(revision)));
        } catch (Unreadable | JacksonException e) {
            return Optional.empty();
        }
    }

    private static JsonNode decode(Revision revision) {
        return Trees.parse(new String(unpack(revision), UTF_8), 1).stream()
                .filter(release -> release.has("manifest") || release.has("chart"))
                .findFirst()
                .orElseThrow(() -> new Unreadable("Its payload is not a release of Helm 3 or 4."));
    }

    private static byte[] unpack(Revision revision) {
        if (revision.payload().isBlank()) {
            throw new Unreadable("Its payload is empty.");
        }
        try {
            byte[] bytes = revision.payload().getBytes(UTF_8);
            for (int times = 0; times < revision.encodings(); times++) {
                bytes = Base64.getDecoder().decode(new String(bytes, UTF_8).replaceAll("\\s", ""));
            }
            return Archive.isGzip(bytes)
                    ? Limits.readAtMost(
                            new GZIPInputStream(new ByteArrayInputStream(bytes)),
                            Limits.UNPACKED_BYTES,
                            "Its decompressed payload")
                    : bytes;
        } catch (IllegalArgumentException | IOException e) {
            throw new Unreadable("Its payload is damaged.");
        }
    }
}
