package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.catalog.Catalog;
import dev.upshift.manifest.tree.Document;
import dev.upshift.manifest.tree.ManifestText;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Inventory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Finds the objects and API versions that are written inside something else: values, patches, references and strings. */
final class Nested {
    /** What a cluster recorded, or what another reader covers. */
    private static final Set<String> PASSED_OVER =
            Set.of("status", "managedFields", "involvedObject", "regarding", "related", KubeObjectReader.LAST_APPLIED);

    /** The keys under which charts and tools take objects to deploy, or patches that must match one. */
    private static final Pattern DEPLOYS = Pattern.compile(
            "(?i)(extra|additional)_?(k8s|kubernetes)?_?(objects|manifests|deploy|resources|templates)|patches|patchesStrategicMerge|strategicMergePatches");

    private static final int DEEPEST_STRING = 4;

    private final Catalog catalog;
    private final KubeVersion target;
    private final Inventory.Builder found;
    private int objects;

    /**
     * Where a search has got to.
     *
     * @param field the keys that lead here from the holder, joined by dots
     * @param deployed an object here is known to be sent to a cluster
     * @param lines turns a line of the tree into one of the file, since the tree may have been parsed from a string
     * @param strings how many strings it is inside
     */
    private record Place(
            Source file,
            @Nullable ObjectRef holder,
            String field,
            boolean deployed,
            IntUnaryOperator lines,
            int strings) {
        Place under(String key) {
            return new Place(
                    file,
                    holder,
                    field.isEmpty() ? key : field + "." + key,
                    deployed || DEPLOYS.matcher(key).matches(),
                    lines,
                    strings);
        }

        Place inside(ManifestText text) {
            return new Place(
                    file, holder, field, deployed, line -> lines.applyAsInt(text.outerLine(line)), strings + 1);
        }

        /** What an object holds is not itself deployed. */
        Place within(ObjectRef object) {
            return new Place(file, object, "", false, lines, strings);
        }

        String key() {
            return field.substring(field.lastIndexOf('.') + 1);
        }

        Source source(Source.Type type, int line) {
            return file.as(type, field).at(lines.applyAsInt(line));
        }

        Source source(Source.Type type, JsonNode parent, String key) {
            return source(type, Mapping.lineOf(parent, key).orElse(1));
        }
    }

    Nested(Catalog catalog, KubeVersion target, Inventory.Builder found) {
        this.catalog = catalog;
        this.target = target;
        this.found = found;
    }

    /** How many objects it has found. */
    int objects() {
        return objects;
    }

    /** Searches a document, whose own objects the caller has read. */
    void readDocument(JsonNode tree, List<ManifestObject> written, Source source) {
        Place top = new Place(source, null, "", false, IntUnaryOperator.identity(), 0);
        written.forEach(object -> readFields(object.tree(), top.within(object.ref())));
        if (written.isEmpty() && tree.isContainer()) {
            (tree.isArray() ? tree.valueStream() : Stream.of(tree)).forEach(item -> readFields(item, top));
        }
    }

    /** Searches a block of Terraform, which may itself name an object. */
    void readBlock(JsonNode tree, ObjectRef block, boolean deployed, Source source) {
        read(tree, new Place(source, block, "", deployed, IntUnaryOperator.identity(), 0));
    }

    private void read(JsonNode tree, Place place) {
        if (tree instanceof ManifestText text) {
            readString(text, place);
        } else if (tree.isArray()) {
            tree.forEach(item -> read(item, place));
        } else if (Trees.text(tree, "apiVersion").isEmpty()) {
            readFields(tree, place);
        } else if (tree.has("kind") && Stream.of("metadata", "spec", "items").anyMatch(tree::has)) {
            ManifestObject.in(tree).forEach(object -> readObject(object, place));
        } else {
            readReference(tree, place);
            readFields(tree, place);
        }
    }

    private void readFields(JsonNode tree, Place place) {
        if (!Mapping.namesVersion(tree)) {
            return;
        }
        boolean targeted = tree.path("target").isObject() && tree.has("patch");
        if (targeted) {
            readPatch(tree, place);
        }
        if (tree.has("kubeVersion")) {
            KubeVersions.forRendering(tree, place.key())
                    .ifPresent(version -> found.add(new FeatureUsage(
                            FeatureUsage.Kind.RENDERING_VERSION,
                            requireNonNullElse(place.holder(), ObjectRef.of("Chart", Trees.text(tree, "name"))),
                            place.source(Source.Type.FILE, tree, "kubeVersion"),
                            version)));
        }
        tree.forEachEntry((key, value) -> {
            boolean read = PASSED_OVER.contains(key) || (targeted && (key.equals("patch") || key.equals("target")));
            if (!read && Mapping.namesVersion(value)) {
                readSelector(value, place.under(key));
                read(value, place.under(key));
            }
        });
    }

    /** With a target, kustomize ignores the API version in the patch. One that deletes or converts is right to select the old one. */
    private void readPatch(JsonNode entry, Place place) {
        List<JsonNode> body = Patches.bodyOf(entry);
        JsonNode selector = entry.path("target");
        if (body.stream().noneMatch(part -> Patches.deletes(part) || Patches.setsApiVersion(part))) {
            readSelector(selector, place.under("target"));
        }
        for (JsonNode operation : body) {
            if (Patches.setsApiVersion(operation)) {
                Place inner = entry.path("patch") instanceof ManifestText text ? place.inside(text) : place;
                note(
                        new ObjectRef(
                                Trees.text(operation, "value"),
                                Trees.text(selector, "kind"),
                                null,
                                Trees.text(selector, "name")),
                        inner.source(Source.Type.EMBEDDED, operation, "value"),
                        place);
            }
        }
    }

    private void readSelector(JsonNode selector, Place place) {
        Patches.selectedBy(place.key(), selector, catalog.apis())
                .ifPresent(
                        selected -> note(selected, place.source(Source.Type.PATCH_TARGET, selector, "version"), place));
    }

    /** Values often give an API version alone, under a key that is named after the kind. */
    private void readReference(JsonNode tree, Place place) {
        String apiVersion = Trees.text(tree, "apiVersion");
        String kind = tree.has("kind")
                ? Trees.text(tree, "kind")
                : catalog.apis().removals().getOrDefault(apiVersion, Map.of()).keySet().stream()
                        .filter(place.key()::equalsIgnoreCase)
                        .findFirst()
                        .orElse("");
        note(
                new ObjectRef(apiVersion, kind, null, Trees.text(tree, "name")),
                place.source(Source.Type.REFERENCE, tree, "apiVersion"),
                place);
    }

    private void readObject(ManifestObject object, Place place) {
        objects++;
        if (Patches.deletes(object.tree())) {
            return;
        }
        Source source = place.source(
                place.deployed() ? Source.Type.EMBEDDED : Source.Type.QUOTED, requireNonNullElse(object.line(), 1));
        note(object.ref(), source, place);
        if (place.deployed()) {
            new KubeObjectReader(catalog::isDeprecated, found).readFeatureUsages(object.tree(), object.ref(), source);
        }
        readFields(object.tree(), place.within(object.ref()));
    }

    private void readString(ManifestText text, Place around) {
        if (around.strings() >= DEEPEST_STRING) {
            return;
        }
        Place place = around.inside(text);
        Branches branches = Branches.of(text.asString(), catalog.apis(), target);
        for (Document document : Document.split(branches.text())) {
            Template template = new Template(document.text(), document.firstLine());
            List<JsonNode> trees = template.roughTrees();
            if (!trees.isEmpty() && !template.hasChoices()) {
                trees.stream().filter(JsonNode::isContainer).forEach(tree -> read(tree, place));
                continue;
            }
            for (Template.Literal literal : template.literals()) {
                objects++;
                boolean certain = place.deployed() && !branches.isUndecided(literal.line());
                ObjectRef ref = literal.ref();
                note(
                        new ObjectRef(literal.apiVersion(), ref.kind(), ref.namespace(), ref.name()),
                        place.source(certain ? Source.Type.EMBEDDED : Source.Type.QUOTED, literal.line()),
                        place);
            }
        }
    }

    private void note(ObjectRef object, Source source, Place place) {
        String apiVersion = requireNonNullElse(object.apiVersion(), Template.COMPUTED);
        if (catalog.isDeprecated(apiVersion)) {
            found.add(new ApiUse(object, source, place.holder()));
        } else if (source.type() == Source.Type.EMBEDDED && apiVersion.contains(Template.COMPUTED)) {
            found.add(UnreadableSource.of(source, "The apiVersion of a " + object.kind() + " is computed."));
        }
    }
}
