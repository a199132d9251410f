package dev.upshift.release;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Reason;
import dev.upshift.model.Version;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import dev.upshift.store.YamlFields;
import dev.upshift.store.YamlFile;
import dev.upshift.store.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an Upshift release file or a Giant Swarm {@code Release} manifest. */
public final class ReleaseFile {
    private static final Map<String, Part> SECTIONS = Map.of(
            "nodeImages",
            Part.NODE_IMAGE,
            "addons",
            Part.ADDON,
            "controllers",
            Part.CONTROLLER,
            "components",
            Part.COMPONENT,
            "apps",
            Part.APP);
    private static final Pattern WORD = Pattern.compile("[\\p{Graph}]{1,253}");
    private static final String FIX =
            "Use a file that 'upshift release export' wrote, or a Giant Swarm Release manifest.";

    private ReleaseFile() {}

    /** @param file or a folder with a {@code release.yaml} */
    public static Release read(Path file) {
        Path manifest = file.resolve("release.yaml");
        YamlValue root = YamlFile.read(Files.isRegularFile(manifest) ? manifest : file, Reason.BAD_FILE);
        String kind = root.isMapping()
                ? root.someFields().optional("kind").map(YamlValue::text).orElse("")
                : "";
        if (kind.equals(Names.of(DocumentKind.RELEASE_FILE))) {
            return ours(root);
        }
        if (kind.equals("Release")) {
            return giantSwarms(root.someFields());
        }
        throw root.error(
                kind.isEmpty()
                        ? "This is not a release: it has no kind."
                        : "This is not a release: its kind is '" + kind + "'.",
                FIX);
    }

    private static Release ours(YamlValue root) {
        root.someFields().optional("formatVersion").ifPresent(YamlValue::requireKnownFormat);
        YamlFields fields = root.fields(Stream.concat(
                        Stream.of("name", Release.KUBERNETES, "unknown"),
                        Stream.concat(new TreeSet<>(SECTIONS.keySet()).stream(), Documents.ENVELOPE_FIELDS.stream()))
                .toList());
        List<Release.Entry> entries = new ArrayList<>();
        fields.optional(Release.KUBERNETES)
                .ifPresent(version -> entries.add(entry(Part.KUBERNETES, Release.KUBERNETES, version)));
        SECTIONS.forEach((key, part) -> fields.map(key, ReleaseFile::word, Function.identity())
                .forEach((name, version) -> entries.add(entry(part, name, version))));
        return new Release(
                fields.optional("name").map(YamlValue::text).orElse(null),
                entries,
                fields.list("unknown", part -> part.oneOf(Part.class)));
    }

    private static Release giantSwarms(YamlFields root) {
        YamlValue spec = root.required("spec");
        List<Release.Entry> entries = new ArrayList<>();
        for (Part part : List.of(Part.COMPONENT, Part.APP)) {
            Set<String> names = new HashSet<>();
            for (YamlFields item :
                    spec.someFields().list(part == Part.APP ? "apps" : "components", YamlValue::someFields)) {
                String name = word(item.required("name"));
                if (!names.add(name)) {
                    throw item.required("name").error(name + " is listed twice.", "Keep one of them.");
                }
                entries.add(entry(
                        name.equals(Release.KUBERNETES) ? Part.KUBERNETES : part, name, item.required("version")));
            }
        }
        if (entries.isEmpty()) {
            throw spec.error("This Release has neither components nor apps.", FIX);
        }
        return new Release(
                root.optional("metadata")
                        .flatMap(metadata -> metadata.someFields().optional("name"))
                        .map(YamlValue::text)
                        .orElse(null),
                entries,
                List.of());
    }

    private static Release.Entry entry(Part part, String name, YamlValue version) {
        if (part == Part.KUBERNETES) {
            version.parsed(KubeVersion::parse);
        } else if (part == Part.ADDON || part == Part.CONTROLLER) {
            version.parsed(Version::parse);
        }
        return new Release.Entry(part, name, new ReleaseVersion(word(version)));
    }

    private static String word(YamlValue value) {
        return value.matching(WORD, "one word");
    }
}
