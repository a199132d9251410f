package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.Inventory;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Reads one file, or one archive with all its files. */
final class ManifestFileReader {
    private static final Pattern IN_CHART = Pattern.compile("(.*[/\\\\])?templates[/\\\\].*");
    private static final Pattern RENDERED_FROM = Pattern.compile("(?m)^# Source: [^/\\n]+/(.+?)\\r?$");
    private static final String RENDER = " Scan with --render, or pipe in the output of 'helm template'.";

    private final Predicate<String> isFading;
    private final PrefilterKeys clues;
    private final Inventory.Builder found = new Inventory.Builder();
    private final KubeObjectReader reader;
    private final List<HelmStorage.Revision> revisions = new ArrayList<>();
    private int objects;

    /** Helm's revisions are left undecoded, since which one counts can depend on other files. */
    record Result(Inventory inventory, List<HelmStorage.Revision> revisions, int objects) {}

    ManifestFileReader(Predicate<String> isFading, PrefilterKeys clues) {
        this.isFading = isFading;
        this.clues = clues;
        reader = new KubeObjectReader(isFading, found);
    }

    Result read(Input input) {
        Source source = Source.inFile(input.name(), null);
        try {
            byte[] bytes = input.content().bytes();
            if (input.rendered()) {
                readRendered(input.name(), bytes);
            } else if (Archive.isGzip(bytes) || FileType.of(input.name()) == FileType.ARCHIVE) {
                new Archive().unpack(input.name(), bytes, 0, (name, content) -> readText(name, content, false));
            } else {
                readText(input.name(), bytes, input.named());
            }
        } catch (IOException e) {
            found.add(new UnreadableSource(source, "It cannot be read: " + IoFailures.describe(e) + ".", null));
        } catch (Unreadable e) {
            found.add(e.in(source));
        }
        return new Result(found.build(), revisions, objects);
    }

    private void readText(String name, byte[] bytes, boolean named) {
        for (Document document : Document.split(ManifestEncodings.toUtf8(bytes))) {
            switch (YamlPrefilter.judge(document, clues)) {
                case PLAIN_OBJECT -> objects++;
                case NEEDS_PARSING -> parse(document, Source.inFile(name, document.firstLine()), named);
                case NO_OBJECT -> {}
            }
        }
    }

    /** Parses the document without the prefilter. */
    Result parseAll(Document document, String name) {
        parse(document, Source.inFile(name, document.firstLine()), true);
        return new Result(found.build(), revisions, objects);
    }

    private void parse(Document document, Source source, boolean named) {
        String text = document.text();
        String file = requireNonNull(source.file());
        FileType type = FileType.of(file);
        boolean templated = type != FileType.JSON && Template.hasActions(text);
        boolean inChart = IN_CHART.matcher(file).matches();
        if (templated && (inChart || type == FileType.PARTIAL)) {
            readTemplate(new Template(text, document.firstLine()), source, type != FileType.PARTIAL, text);
            return;
        }
        try {
            readTrees(Trees.parse(text, document.firstLine()), source);
        } catch (Unreadable e) {
            if (templated && isTemplate(new Template(text, document.firstLine()))) {
                readTemplate(new Template(text, document.firstLine()), source, true, text);
            } else if (named || couldBeManifest(text, type, templated)) {
                found.add(e.in(source));
            }
        }
    }

    /** Templates of Ansible and JSON with comments are not meant to parse. Any other YAML file is. */
    private static boolean couldBeManifest(String text, FileType type, boolean templated) {
        return text.contains("apiVersion") || text.contains("kind") || (type == FileType.YAML && !templated);
    }

    /** Outside a chart, a broken manifest that only quotes an alert template must not be treated as a template. */
    private static boolean isTemplate(Template template) {
        return !template.roughObjects().isEmpty();
    }

    private void readTrees(List<JsonNode> trees, Source source) {
        for (JsonNode tree : trees) {
            List<ManifestObject> written = ManifestObject.in(tree);
            if (written.isEmpty() && isMangled(tree)) {
                found.add(new UnreadableSource(
                        source, "It has an apiVersion, but is not a complete Kubernetes object.", null));
            }
            for (ManifestObject object : written) {
                objects++;
                Source place = source.at(object.line());
                if (Template.hasActions(requireNonNull(object.ref().apiVersion()))) {
                    found.add(new UnreadableSource(
                            place, "The apiVersion of a " + object.ref().kind() + " is computed." + RENDER, null));
                }
                reader.readWritten(object.tree(), object.ref(), place);
                HelmStorage.revisionIn(object.tree(), object.ref(), place).ifPresent(revisions::add);
            }
        }
    }

    /** Valid YAML by accident, as when a line of a log runs into the object after it. */
    private boolean isMangled(JsonNode tree) {
        if (tree.isString()) {
            return tree.asString().contains("apiVersion");
        }
        return !tree.has("items")
                && (isFading.test(Trees.text(tree, "apiVersion"))
                        || (tree.has("kind")
                                && tree.propertyNames().stream().anyMatch(key -> key.matches(".+\\bapiVersion\\W*"))));
    }

    private void readTemplate(Template template, Source place, boolean printsObjects, String text) {
        Source source = place.as(Source.Type.TEMPLATE, null);
        List<Template.Literal> literals = template.literals();
        for (Template.Literal literal : literals) {
            String apiVersion = literal.apiVersion();
            boolean kindHidden = apiVersion != null
                    && isFading.test(apiVersion)
                    && literal.ref().kind().contains(Template.COMPUTED);
            if (apiVersion != null && !kindHidden) {
                reader.note(literal.ref(), apiVersion, source.at(literal.line()));
            } else if (printsObjects) {
                found.add(new UnreadableSource(
                        source.at(literal.line()),
                        "The template computes an object's apiVersion or kind." + RENDER,
                        null));
            }
        }
        if (!literals.isEmpty()) {
            objects++;
            template.roughObjects()
                    .forEach(object -> reader.readTraits(object.tree(), object.ref(), source.at(object.line())));
        } else if (printsObjects && (template.includesObjects() || text.contains("apiVersion"))) {
            found.add(new UnreadableSource(
                    source, "The template generates objects that are visible only after rendering." + RENDER, null));
        }
    }

    /** Helm names each document's template. Its line is lost, so the finding points at the file. */
    private void readRendered(String folder, byte[] bytes) {
        for (Document document : Document.split(bytes)) {
            String text = document.text();
            Matcher template = RENDERED_FROM.matcher(text);
            String file = template.find()
                    ? folder + (FileType.of(folder) == FileType.ARCHIVE ? "!/" : "/") + template.group(1)
                    : folder;
            Source source = new Source(Source.Type.RENDERED, null, file, 1);
            try {
                for (ManifestObject object : Trees.parse(text, 1).stream()
                        .flatMap(tree -> ManifestObject.in(tree).stream())
                        .toList()) {
                    objects++;
                    reader.readWritten(object.tree(), object.ref(), source);
                }
            } catch (Unreadable e) {
                found.add(new UnreadableSource(source, "Its rendered output cannot be read. " + e.reason(), null));
            }
        }
    }
}
