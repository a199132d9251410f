package dev.upshift.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.upshift.manifest.hcl.Expression;
import dev.upshift.manifest.tree.Trees;
import dev.upshift.manifest.tree.Unreadable;
import dev.upshift.model.ObjectRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A document with template actions in it, which is not YAML until it is rendered. Its literal lines can still be
 * checked.
 */
final class Template {
    private static final Pattern ACTION =
            Pattern.compile("\\{\\{.*?}}|\\{%.*?%}|[$%]\\{(?!\\{)[^{}\\n]*+}", Pattern.DOTALL);
    private static final Pattern CONTROL =
            Pattern.compile("(?s)\\{%.*|%\\{.*|\\{\\{-?\\s*(/\\*|(if|else|end|range|with|define)\\b|\\$\\w+\\s*:?=).*");
    private static final Pattern BRINGS_CONTENT =
            Pattern.compile("\\{\\{-?\\s*(include|template|tpl|toYaml)\\b|\\|\\s*toYaml\\b");
    private static final Pattern CHOICE = Pattern.compile("\\{[{%]?[-~]?\\s*(if|else)\\b");
    private static final Pattern ONE_ACTION = Pattern.compile(" *+apiVersion: *+\"?\\{\\{-?([^}]*?)-?}}\"? *+");
    private static final Pattern CALL = Pattern.compile("(?:include|template) ++\"([^\"]++)\"[^|]*+");
    private static final Pattern QUOTES = Pattern.compile("^[\"']|[\"']$");
    private static final Pattern CHOSEN = Pattern.compile(".*apiVersion[^#]*\\{[{%].*\\belse\\b.*");
    private static final Pattern ENTRY =
            Pattern.compile("( *(?:- +)?)[\"']?([\\w.-]+)[\"']? *:(?: +(.*?))??(?: +#.*)? *");

    /** Stands for whatever an action prints. */
    static final String COMPUTED = Expression.Interpolated.UNKNOWN;

    private static final Pattern ONLY_COMPUTED =
            Pattern.compile("(?m)^[ \\t]*(" + Pattern.quote(COMPUTED) + "[ \\t]*)+\\r?$");

    private final String text;
    private final int firstLine;
    private final String blanked;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<Integer, String> helpers = new HashMap<>();

    /** A line with a key. {@code opensItem} if a list's dash comes before it. */
    private record Entry(int line, int column, boolean opensItem, String key, String value) {}

    /**
     * @param apiVersion missing where an action computes it
     * @param helper the name of the helper that prints the API version, if one does
     */
    record Literal(
            int line, @Nullable String apiVersion, @Nullable String helper, ObjectRef ref) {}

    Template(String text, int firstLine) {
        this.text = text;
        this.firstLine = firstLine;
        String neutral = ACTION.matcher(text).replaceAll(action -> {
            String breaks = "\n".repeat((int)
                    action.group().chars().filter(sign -> sign == '\n').count());
            return (CONTROL.matcher(action.group()).matches() ? "" : COMPUTED) + breaks;
        });
        blanked = ONLY_COMPUTED.matcher(neutral).replaceAll("");
        List<String> lines = blanked.lines().toList();
        List<String> originals = text.lines().toList();
        for (int index = 0; index < lines.size(); index++) {
            Matcher entry = ENTRY.matcher(lines.get(index));
            if (entry.matches()) {
                String value = QUOTES.matcher(
                                requireNonNullElse(entry.group(3), "").strip())
                        .replaceAll("");
                // An "if" within the line chooses between values, so none of them is certain.
                boolean chosen = entry.group(2).equals("apiVersion")
                        && CHOSEN.matcher(originals.get(index)).matches();
                Matcher action = ONE_ACTION.matcher(originals.get(index));
                int line = firstLine + index;
                if (action.matches()) {
                    helperIn(action.group(1).strip()).ifPresent(helper -> helpers.put(line, helper));
                }
                entries.add(new Entry(
                        line,
                        entry.group(1).length(),
                        entry.group(1).contains("-"),
                        entry.group(2),
                        chosen ? COMPUTED : value));
            }
        }
    }

    /** The helper that an action calls, directly or through a variable that is assigned once. */
    private Optional<String> helperIn(String action) {
        List<String> calls = action.matches("\\$\\w+")
                ? Pattern.compile(Pattern.quote(action) + " *+:?= *+([^}]*+)")
                        .matcher(text)
                        .results()
                        .map(assigned -> assigned.group(1))
                        .toList()
                : List.of(action);
        return calls.size() == 1
                ? Optional.of(CALL.matcher(calls.get(0)))
                        .filter(Matcher::matches)
                        .map(call -> call.group(1))
                : Optional.empty();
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

    /** Whether it mentions an {@code apiVersion}, or has an action that prints what could be whole objects. */
    boolean mayPrintObjects() {
        return text.contains("apiVersion") || BRINGS_CONTENT.matcher(text).find();
    }

    /** Whether it has branches, of which a tree would show only the last. */
    boolean hasChoices() {
        return CHOICE.matcher(text).find();
    }

    /** What is left once the actions are taken out, if that is YAML. */
    List<JsonNode> roughTrees() {
        try {
            return Trees.parse(blanked, firstLine);
        } catch (Unreadable e) {
            return List.of();
        }
    }

    private Literal literal(Entry apiVersion, String kind, List<Entry> object) {
        String namespace = metadata("namespace", apiVersion.column(), object)
                .filter(value -> !value.contains(COMPUTED))
                .orElse(null);
        ObjectRef ref = new ObjectRef(
                null,
                kind,
                namespace,
                metadata("name", apiVersion.column(), object).orElse(COMPUTED));
        boolean computed = apiVersion.value().isEmpty() || apiVersion.value().contains(COMPUTED);
        return new Literal(
                apiVersion.line(), computed ? null : apiVersion.value(), helpers.get(apiVersion.line()), ref);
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
