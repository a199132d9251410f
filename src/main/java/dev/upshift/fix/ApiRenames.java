package dev.upshift.fix;

import dev.upshift.catalog.ApiRemovals;
import dev.upshift.catalog.Conversion;
import dev.upshift.fix.text.Editor;
import dev.upshift.fix.text.Unsafe;
import dev.upshift.manifest.tree.Document;
import dev.upshift.manifest.tree.Field;
import dev.upshift.manifest.tree.Mapping;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Source;
import dev.upshift.model.kube.ApiUse;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Rewrites the API versions that the target has removed or deprecated, where nothing else has to change. */
public record ApiRenames(KubeVersion target, ApiRemovals apis) {
    /** What a cluster once recorded, which no edit changes, and what a template keeps for older clusters. */
    private static final Set<Source.Type> PASSED_OVER = EnumSet.of(
            Source.Type.HELM,
            Source.Type.HELM_HOOK,
            Source.Type.LAST_APPLIED,
            Source.Type.MANAGED_FIELDS,
            Source.Type.TEMPLATE_FALLBACK);

    private static final Set<Source.Type> OBJECTS_AND_PATCHES =
            EnumSet.of(Source.Type.FILE, Source.Type.EMBEDDED, Source.Type.PATCH_TARGET);

    public void addTo(Patch patch, List<ApiUse> uses) {
        Set<List<String>> selected = uses.stream()
                .filter(ApiRenames::isPatchTarget)
                .map(use -> List.of(use.apiVersion(), use.object().kind()))
                .collect(Collectors.toSet());
        Map<Object, List<ApiUse>> groups = uses.stream()
                .filter(use -> !PASSED_OVER.contains(use.source().type()))
                .collect(Collectors.groupingBy(use -> groupOf(use, selected), LinkedHashMap::new, Collectors.toList()));
        for (List<ApiUse> group : groups.values()) {
            ApiUse first = group.get(0);
            apis.of(first.apiVersion(), first.object().kind())
                    .filter(removal -> target.isAtLeast(removal.deprecatedIn()))
                    .ifPresent(removal ->
                            rename(patch, group, removal, selected.contains(List.of(first.apiVersion(), ""))));
        }
    }

    /**
     * A patch applies only to objects of its own API version, so they change together. A target may select by a pattern or by
     * labels, so it goes with every object of its kind.
     */
    private static Object groupOf(ApiUse use, Set<List<String>> selected) {
        List<String> kind = List.of(use.apiVersion(), use.object().kind());
        if (!OBJECTS_AND_PATCHES.contains(use.source().type())) {
            return use;
        }
        return selected.contains(kind) ? kind : List.of(kind, use.object().name());
    }

    private void rename(Patch patch, List<ApiUse> uses, ApiRemovals.Removal removal, boolean selectedWithOtherKinds) {
        ApiUse first = uses.get(0);
        boolean required =
                target.isAtLeast(removal.removedIn()) && first.source().type() != Source.Type.QUOTED;
        String subject =
                uses.stream().map(use -> use.object().name()).distinct().count() == 1
                        ? first.object().toString().strip()
                        : first.object().kind();
        try {
            String replacement = replacementOf(first, removal);
            if (selectedWithOtherKinds) {
                throw new Unsafe(
                        "A patch selects every kind of " + first.apiVersion() + ", and would no longer apply to it.");
            }
            if (uses.stream().allMatch(ApiRenames::isPatchTarget)) {
                throw new Unsafe("No file under these paths has the object that it selects. Use " + replacement
                        + " once that object does.");
            }
            Map<Field, String> values = new LinkedHashMap<>();
            for (ApiUse use : uses) {
                if (isPatchTarget(use)) {
                    requireSameGroup(use, replacement);
                    values.put(
                            new Field(
                                    use.source(),
                                    "version",
                                    versionOf(use.apiVersion()),
                                    use.object().kind()),
                            versionOf(replacement));
                } else {
                    requireRename(patch, use, replacement);
                    values.put(
                            new Field(
                                    use.source(),
                                    "apiVersion",
                                    use.apiVersion(),
                                    use.object().kind()),
                            replacement);
                }
            }
            patch.add(new FieldChange(subject, values, List.of(), required));
        } catch (Unsafe e) {
            uses.forEach(use -> patch.leave(use.source(), subject, e.reason(), required));
        }
    }

    private static boolean isPatchTarget(ApiUse use) {
        return use.source().type() == Source.Type.PATCH_TARGET;
    }

    private static void requireSameGroup(ApiUse use, String replacement) throws Unsafe {
        if (!replacement.startsWith(
                use.apiVersion().substring(0, use.apiVersion().indexOf('/') + 1))) {
            throw new Unsafe("It needs " + replacement + ", so a patch's target has to name another group as well.");
        }
    }

    private static String versionOf(String apiVersion) {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    /** The edit is merged before the upgrade, so the version before the target has to serve the replacement as well. */
    private String replacementOf(ApiUse use, ApiRemovals.Removal removal) throws Unsafe {
        String kind = use.object().kind();
        String newest = apis.replacement(removal, kind, target)
                .orElseThrow(
                        () -> new Unsafe("Kubernetes " + target + " has no replacement for " + use.apiVersion() + "."));
        return apis.replacement(removal, kind, target.previous())
                .filter(served -> !apis.isRemoved(served, kind, target))
                .orElseThrow(() ->
                        new Unsafe("Kubernetes %s does not serve %s yet. Change it once the control plane is at %s."
                                .formatted(target.previous(), newest, target)));
    }

    private void requireRename(Patch patch, ApiUse use, String replacement) throws Unsafe {
        Source place = use.source();
        if (Editor.isTerraform(String.valueOf(place.file()))) {
            throw new Unsafe("It needs " + replacement
                    + ", and Terraform may delete and recreate an object whose API version or resource type changes.");
        }
        // An autoscaler names its workload and holds none of its fields.
        if (place.type() == Source.Type.REFERENCE
                && String.valueOf(place.name()).endsWith("scaleTargetRef")) {
            return;
        }
        Conversion conversion = apis.conversion(use.object().kind(), use.apiVersion(), replacement);
        boolean rename = switch (conversion.effort()) {
            case RENAME -> true;
            case RENAME_UNLESS_SELECTOR_IS_EMPTY -> !mayHaveEmptySelector(patch, use.source());
            case FIELDS, UNKNOWN -> false;
        };
        if (!rename) {
            String fields = Objects.requireNonNullElse(conversion.fields(), "Compare the fields of the two versions.");
            throw new Unsafe(
                    "Moving from %s to %s is more than a rename. %s".formatted(use.apiVersion(), replacement, fields));
        }
        if (use.source().type() == Source.Type.TEMPLATE) {
            throw new Unsafe(
                    "It needs " + replacement + ", but is written in a template, whose result cannot be checked.");
        }
    }

    private static boolean mayHaveEmptySelector(Patch patch, Source place) throws Unsafe {
        List<JsonNode> selectors = treesIn(patch.textOf(Objects.requireNonNull(place.file())))
                .flatMap(tree -> tree.findParents("apiVersion").stream().flatMap(ApiRenames::withItems))
                .filter(object -> Mapping.lineOf(object, "apiVersion").equals(Optional.ofNullable(place.line())))
                .map(object -> object.path("spec").path("selector"))
                .toList();
        return selectors.isEmpty()
                || selectors.stream()
                        .anyMatch(selector -> selector.isObject()
                                && selector.path("matchLabels").isEmpty()
                                && selector.path("matchExpressions").isEmpty());
    }

    private static Stream<JsonNode> withItems(JsonNode object) {
        return Stream.concat(Stream.of(object), object.path("items").valueStream());
    }

    /** The scan has already reported the documents that cannot be read. */
    private static Stream<JsonNode> treesIn(String text) {
        return Document.split(text).stream().flatMap(document -> {
            try {
                return Trees.parse(document.text(), document.firstLine()).stream();
            } catch (Unreadable e) {
                return Stream.empty();
            }
        });
    }
}
