package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.model.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A document with template actions in it, which is not YAML until it is rendered. Its literal lines can still be
 * checked.
 */
final class Template {
    private static final Pattern ACTION = Pattern.compile("\\{\\{.*?}}|\\{%.*?%}", Pattern.DOTALL);
    private static final Pattern CONTROL =
            Pattern.compile("(?s)\\{%.*|\\{\\{-?\\s*(/\\*|(if|else|end|range|with|define)\\b|\\$\\w+\\s*:?=).*");
    private static final Pattern BRINGS_CONTENT =
            Pattern.compile("\\{\\{-?\\s*(include|template|tpl|toYaml)\\b|\\|\\s*toYaml\\b");
    private static final Pattern ENTRY =
            Pattern.compile("( *(?:- +)?)[\"']?([\\w.-]+)[\"']? *:(?: +(.*?))??(?: +#.*)? *");

    /** Stands for whatever an action prints. */
    static final String COMPUTED = "(templated)";

    private final String text;
    private final int firstLine;
    private final String blanked;
    private final List<Entry> entries = new ArrayList<>();

    /** A line with a key. {@code opensItem} if a list's dash comes before it. */
    private record Entry(int line, int column, boolean opensItem, String key, String value) {}

    /** {@code apiVersion} is missing where an action computes it. */
    record Literal(int line, @Nullable String apiVersion, ObjectRef ref) {}

    Template(String text, int firstLine) {
        this.text = text;
        this.firstLine = firstLine;
        String neutral = ACTION.matcher(text).replaceAll(action -> {
            String breaks = "\n".repeat((int)
                    action.group().chars().filter(sign -> sign == '\n').count());
            return (CONTROL.matcher(action.group()).matches() ? "" : COMPUTED) + breaks;
        });
        blanked = neutral.replaceAll("(?m)^[ \\t]*(" + Pattern.quote(COMPUTED) + "[ \\t]*)+\\r?$", "");
        List<String> lines = blanked.lines().toList();
        List<String> originals = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Matcher entry = ENTRY.matcher(lines.get(index));
            if (entry.matches()) {
                String value = requireNonNullElse(entry.group(3), "").strip().replaceAll("^[\"']|[\"']$", "");
                // An "if" within the line chooses between values, so none of them is certain.
                boolean chosen = entry.group(2).equals("apiVersion")
                        && originals.get(index).matches(".*apiVersion[^#]*\\{[{%].*\\belse\\b.*");
                entries.add(new Entry(
                        firstLine + index,
                        entry.group(1).length(),
                        entry.group(1).contains("-"),
                        entry.group(2),
                        chosen ? COMPUTED : value));
            }
        }
    }

    static boolean hasActions(String text) {
        return text.contains("{{") || text.contains("{%");
    }

    /** One for each pair of an {@code apiVersion} and a {@code kind} that an object may have, whatever the conditions. */
    List<Literal> literals() {
        List<Literal> literals = new ArrayList<>();
        for (int index = 0; index < entries.size(); index++) {
            Entry entry = entries.get(index);
            if (entry.key().equals("apiVersion") && isObjects(index)) {
                List<Entry> object = objectAround(index);
                object.stream()
                        .filter(other ->
                                other.column() == entry.column() && other.key().equals("kind"))
                        .map(Entry::value)
                        .distinct()
                        .forEach(kind -> literals.add(literal(entry, kind, object)));
            }
        }
        return literals;
    }

    /** Whether an action prints what could be whole objects. */
    boolean includesObjects() {
        return entries.stream().noneMatch(entry -> entry.key().equals("apiVersion"))
                && BRINGS_CONTENT.matcher(text).find();
    }

    /** The objects that are left once the actions are taken out, if that is YAML. */
    List<ManifestObject> roughObjects() {
        try {
            return Trees.parse(blanked, firstLine).stream()
                    .flatMap(tree -> ManifestObject.in(tree).stream())
                    .toList();
        } catch (Unreadable e) {
            return List.of();
        }
    }

    private static Literal literal(Entry apiVersion, String kind, List<Entry> object) {
        String namespace = metadata("namespace", apiVersion.column(), object)
                .filter(value -> !value.contains(COMPUTED))
                .orElse(null);
        ObjectRef ref = new ObjectRef(
                null,
                kind,
                namespace,
                metadata("name", apiVersion.column(), object).orElse(COMPUTED));
        boolean computed = apiVersion.value().isEmpty() || apiVersion.value().contains(COMPUTED);
        return new Literal(apiVersion.line(), computed ? null : apiVersion.value(), ref);
    }

    private static Optional<String> metadata(String key, int column, List<Entry> object) {
        List<Entry> inside = object.stream()
                .dropWhile(entry -> entry.column() != column || !entry.key().equals("metadata"))
                .skip(1)
                .takeWhile(entry -> entry.column() > column)
                .toList();
        return inside.stream()
                .filter(entry ->
                        entry.column() == inside.get(0).column() && entry.key().equals(key))
                .map(Entry::value)
                .findFirst();
    }

    /**
     * Whether the entry belongs to the object itself, and not to a reference inside it such as {@code scaleTargetRef}.
     */
    private boolean isObjects(int index) {
        int column = entries.get(index).column();
        for (int before = index - 1; before >= 0; before--) {
            if (entries.get(before).column() < column) {
                return entries.get(before).key().equals("items") && isObjects(before);
            }
        }
        return true;
    }

    private List<Entry> objectAround(int index) {
        int column = entries.get(index).column();
        Predicate<Entry> opens = entry -> entry.column() == column && entry.opensItem();
        int first = index;
        while (first > 0
                && !opens.test(entries.get(first))
                && entries.get(first - 1).column() >= column) {
            first--;
        }
        int last = index + 1;
        while (last < entries.size()
                && !opens.test(entries.get(last))
                && entries.get(last).column() >= column) {
            last++;
        }
        return entries.subList(first, last);
    }
}
