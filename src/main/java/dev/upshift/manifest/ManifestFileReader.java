package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.manifest.hcl.Body;
import dev.upshift.manifest.hcl.Hcl;
import dev.upshift.manifest.pins.PinReader;
import dev.upshift.manifest.tree.Document;
import dev.upshift.manifest.tree.Limits;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.Inventory;
import dev.upshift.store.IoFailures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import tools.jackson.databind.JsonNode;

/** Reads one file, or one archive with all its files. */
final class ManifestFileReader {
    private static final Pattern IN_CHART = Pattern.compile("(.*[/\\\\])?templates[/\\\\].*");
    private static final Pattern RENDERED_FROM = Pattern.compile("(?m)^# Source: [^/\\n]+/(.+?)\\r?$");
    private static final String RENDER = " Scan with --render, or pipe in the output of 'helm template'.";

    private final Catalog catalog;
    private final KubeVersion target;
    private final Inventory.Builder found = new Inventory.Builder();
    private final KubeObjectReader reader;
    private final Nested nested;
    private final List<HelmStorage.Revision> revisions = new ArrayList<>();
    private final PinReader pins = new PinReader();
    private final ChartHelpers helpers = new ChartHelpers();
    private int objects;

    /** Helm's revisions are left undecoded, since which one counts can depend on other files. */
    record Result(
            Inventory inventory,
            List<HelmStorage.Revision> revisions,
            PinReader pins,
            ChartHelpers helpers,
            int objects) {}

    ManifestFileReader(Catalog catalog, KubeVersion target) {
        this.catalog = catalog;
        this.target = target;
        reader = new KubeObjectReader(catalog::isDeprecated, found);
        nested = new Nested(catalog, target, found);
    }

    Result read(Input input) {
        Source source = Source.inFile(input.name(), null);
        try {
            byte[] bytes = input.content().bytes();
            if (input.origin() == Input.Origin.RENDERED) {
                readRendered(input.name(), bytes);
            } else if (Archive.isGzip(bytes) || FileType.of(input.name()) == FileType.ARCHIVE) {
                new Archive().unpack(input.name(), bytes, 0, (name, content) -> readText(name, content, false));
            } else {
                readText(input.name(), bytes, input.origin() == Input.Origin.NAMED);
            }
        } catch (IOException e) {
            found.add(UnreadableSource.of(source, "It cannot be read: " + IoFailures.describe(e) + "."));
        } catch (Unreadable e) {
            found.add(e.in(source));
        } catch (OutOfMemoryError e) {
            // All that this file took is free again here, and the other files' findings must not be lost.
            found.add(Limits.needsMemory("It").in(source));
        }
        return new Result(found.build(), revisions, pins, helpers, objects + nested.objects());
    }

    private void readText(String name, byte[] bytes, boolean named) {
        StringWriter text = new StringWriter(bytes.length);
        try {
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        } catch (IOException notText) {
            found.add(UnreadableSource.of(Source.inFile(name, null), Unreadable.NOT_TEXT));
            return;
        }
        String written = text.toString();
        if (FileType.of(name) == FileType.TERRAFORM) {
            readTerraform(written, Source.inFile(name, null));
            return;
        }
        IntPredicate undecided = line -> false;
        if (written.contains("{{")
                && (IN_CHART.matcher(name).matches()
                        || FileType.of(name) == FileType.PARTIAL
                        || written.contains(".Capabilities"))) {
            Branches branches = Branches.of(written, catalog.apis(), target);
            written = branches.text();
            helpers.define(branches.helpers(), name);
            undecided = branches::isUndecided;
        }
        for (Document document : Document.split(written)) {
            parse(document, Source.inFile(name, document.firstLine()), named, undecided);
        }
    }

    private void readTerraform(String text, Source source) {
        try {
            Body file = Hcl.parse(requireNonNull(source.file()), text);
            pins.read(file, source);
            objects += new TerraformObjects(catalog.apis(), nested, source, found).read(file);
        } catch (Unreadable e) {
            found.add(e.in(source));
        }
    }

    /** @param undecided the lines of a template that only some clusters get */
    private void parse(Document document, Source source, boolean named, IntPredicate undecided) {
        String text = document.text();
        String file = requireNonNull(source.file());
        FileType type = FileType.of(file);
        boolean templated = type.isTemplate(text) || undecided.test(document.firstLine());
        if (templated && (type == FileType.PARTIAL || IN_CHART.matcher(file).matches())) {
            readTemplate(new Template(text, document.firstLine()), source, type != FileType.PARTIAL, undecided);
            return;
        }
        try {
            readTrees(Trees.parse(text, document.firstLine()), source);
        } catch (Unreadable e) {
            // Outside a chart, a broken manifest that only quotes an alert template must not be treated as a template.
            Template template = templated ? new Template(text, document.firstLine()) : null;
            if (template != null && holdsObjects(template.roughTrees())) {
                readTemplate(template, source, true, undecided);
            } else if (template != null
                    && text.contains("releases:")
                    && !template.roughTrees().isEmpty()) {
                // A helmfile may be a template under any name.
                template.roughTrees().forEach(tree -> pins.read(tree, source.as(Source.Type.TEMPLATE, null)));
            } else if (named || couldBeManifest(text, type, templated)) {
                found.add(e.in(source));
            }
        }
    }

    private static boolean holdsObjects(List<JsonNode> trees) {
        return trees.stream().anyMatch(tree -> !ManifestObject.in(tree).isEmpty());
    }

    /**
     * Templates of Ansible and JSON with comments are not meant to parse. Any other YAML file is. In UTF-16 without a
     * byte order mark, the NULs between the letters would hide the keys.
     */
    private static boolean couldBeManifest(String text, FileType type, boolean templated) {
        return text.contains("apiVersion")
                || text.contains("\0")
                || text.contains("kind")
                || (type == FileType.YAML && !templated);
    }

    private void readTrees(List<JsonNode> trees, Source source) {
        for (JsonNode tree : trees) {
            List<ManifestObject> written = ManifestObject.in(tree);
            readInside(tree, written, source);
            if (written.isEmpty() && isIncompleteObject(tree)) {
                found.add(
                        UnreadableSource.of(source, "It has an apiVersion, but is not a complete Kubernetes object."));
            }
            for (ManifestObject object : written) {
                objects++;
                Source place = source.at(object.line());
                if (Template.hasActions(requireNonNull(object.ref().apiVersion()))) {
                    found.add(UnreadableSource.of(
                            place, "The apiVersion of a " + object.ref().kind() + " is computed." + RENDER));
                }
                reader.readWritten(object.tree(), object.ref(), place);
                HelmStorage.revisionIn(object.tree(), object.ref(), place).ifPresent(revisions::add);
            }
        }
    }

    /** Every tree comes here, also what is left of a template, whose source then says so. */
    private void readInside(JsonNode tree, List<ManifestObject> written, Source source) {
        pins.read(tree, source);
        nested.readDocument(tree, written, source);
        KubeVersions.read(tree, source, found);
    }

    /** Valid YAML by accident, as when a line of a log runs into the object after it. */
    private boolean isIncompleteObject(JsonNode tree) {
        if (tree.isString()) {
            return tree.asString().contains("apiVersion");
        }
        return !tree.has("items")
                && (catalog.isDeprecated(Trees.text(tree, "apiVersion"))
                        || (tree.has("kind")
                                && tree.propertyNames().stream().anyMatch(key -> key.matches(".+\\bapiVersion\\W*"))));
    }

    private void readTemplate(Template template, Source place, boolean printsObjects, IntPredicate undecided) {
        Source source = place.as(Source.Type.TEMPLATE, null);
        List<Template.Literal> literals = template.literals();
        for (Template.Literal literal : literals) {
            Source.Type type = undecided.test(literal.line()) ? Source.Type.TEMPLATE_FALLBACK : Source.Type.TEMPLATE;
            readLiteral(literal, source.as(type, null).at(literal.line()), printsObjects);
        }
        for (JsonNode tree : template.roughTrees()) {
            List<ManifestObject> written = ManifestObject.in(tree);
            readInside(tree, written, source);
            written.forEach(object -> reader.readFeatureUsages(object.tree(), object.ref(), source.at(object.line())));
        }
        if (!literals.isEmpty()) {
            objects++;
        } else if (printsObjects && template.mayPrintObjects()) {
            found.add(UnreadableSource.of(
                    source, "The template generates objects that are visible only after rendering." + RENDER));
        }
    }

    private void readLiteral(Template.Literal literal, Source source, boolean printsObjects) {
        String apiVersion = literal.apiVersion();
        boolean kindHidden = apiVersion != null
                && catalog.isDeprecated(apiVersion)
                && literal.ref().kind().contains(Template.COMPUTED);
        if (apiVersion != null && !kindHidden) {

            reader.note(literal.ref(), apiVersion, source);
        } else if (printsObjects) {
            UnreadableSource unread =
                    UnreadableSource.of(source, "The template computes an object's apiVersion or kind." + RENDER);
            found.add(unread);
            if (literal.helper() != null && !literal.ref().kind().contains(Template.COMPUTED)) {
                helpers.call(literal.helper(), literal.ref(), unread);
            }
        }
    }

    /** Helm names each document's template. Its line is lost, so the finding points at the file. */
    private void readRendered(String folder, byte[] bytes) {
        for (Document document : Document.split(new String(bytes, UTF_8))) {
            String text = document.text();
            Matcher template = RENDERED_FROM.matcher(text);
            String file = template.find()
                    ? folder + (FileType.of(folder) == FileType.ARCHIVE ? "!/" : "/") + template.group(1)
                    : folder;
            Source source = new Source(Source.Type.RENDERED, null, file, 1);
            try {
                for (ManifestObject object : ManifestObject.parse(text, 1)) {
                    objects++;
                    reader.readWritten(object.tree(), object.ref(), source);
                    pins.read(object.tree(), source);
                }
            } catch (Unreadable e) {
                found.add(UnreadableSource.of(source, "Its rendered output cannot be read. " + e.reason()));
            }
        }
    }
}
