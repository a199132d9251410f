package dev.upshift.manifest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.kube.ApiUse;
import dev.upshift.model.kube.Inventory;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows {@code apiVersion: {{ include "name" . }}} to the helper of that name, which is in another file of the chart. */
final class ChartHelpers {
    private static final String API_VERSION = "((?:[a-z0-9.-]++/)?v\\d\\w*+)";
    private static final Pattern PRINTS = Pattern.compile(
            "(?:\\{\\{-?\\s*+(?:printf?\\s++|\\$?\\.Values\\S++\\s*+\\|\\s*+default\\s++|default\\s++)?)?\"?"
                    + API_VERSION + "\"?(?:\\s++\\$?\\.Values\\S++)?\\s*+(?:-?}})?");

    /** A comment, or an override, which is judged where the values set it. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?s)\\{\\{-?\\s*+(/\\*.*|(print\\s++)?\\$?\\.Values[\\w.]++\\s*+-?}})|");

    private final List<Definition> definitions = new ArrayList<>(0);
    private final List<Call> calls = new ArrayList<>(0);

    /** @param apiVersions what it may print for the target */
    private record Definition(String name, String file, Set<String> apiVersions) {}

    /** @param unread how it is reported unless the helper is understood */
    private record Call(String name, ObjectRef object, UnreadableSource unread) {}

    /** Keeps the helpers that print nothing but API versions. */
    void define(Map<String, List<String>> outputs, String file) {
        outputs.forEach((name, parts) -> {
            List<Matcher> printed = parts.stream()
                    .map(String::strip)
                    .filter(part -> !HARMLESS.matcher(part).matches())
                    .map(PRINTS::matcher)
                    .toList();
            if (!printed.isEmpty() && printed.stream().allMatch(Matcher::matches)) {
                definitions.add(new Definition(
                        name, file, printed.stream().map(part -> part.group(1)).collect(toSet())));
            }
        });
    }

    void call(String name, ObjectRef object, UnreadableSource unread) {
        calls.add(new Call(name, object, unread));
    }

    /** Replaces each call that was reported as unreadable with what its helper prints, where that is known. */
    static Inventory resolve(List<ChartHelpers> files, Inventory found, Predicate<String> isDeprecated) {
        Map<String, List<Definition>> byName =
                files.stream().flatMap(file -> file.definitions.stream()).collect(groupingBy(Definition::name));
        List<ApiUse> uses = new ArrayList<>(found.apiUses());
        Set<UnreadableSource> resolved = new HashSet<>();
        for (Call call : files.stream().flatMap(file -> file.calls.stream()).toList()) {
            Source place = call.unread().source();
            List<String> apiVersions =
                    printedFor(requireNonNull(place.file()), byName.getOrDefault(call.name(), List.of()));
            Source source = apiVersions.size() > 1 ? place.as(Source.Type.TEMPLATE_FALLBACK, null) : place;
            ObjectRef object = call.object();
            apiVersions.stream()
                    .filter(isDeprecated)
                    .forEach(old -> uses.add(
                            new ApiUse(new ObjectRef(old, object.kind(), object.namespace(), object.name()), source)));
            if (!apiVersions.isEmpty()) {
                resolved.add(call.unread());
            }
        }
        return found.withApiUses(uses)
                .withUnread(found.unread().stream()
                        .filter(unread -> !resolved.contains(unread))
                        .toList());
    }

    /** A chart sees its own helpers, and those of the library charts inside it. */
    private static List<String> printedFor(String template, List<Definition> candidates) {
        String chart = template.substring(0, Math.max(0, template.lastIndexOf("templates")));
        return candidates.stream()
                .filter(helper -> helper.file().startsWith(chart + "templates")
                        || helper.file().startsWith(chart + "charts"))
                .flatMap(helper -> helper.apiVersions().stream())
                .distinct()
                .sorted()
                .toList();
    }
}
