package dev.upshift.store;

import dev.upshift.model.Durations;
import dev.upshift.model.Names;
import dev.upshift.model.UpshiftException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/**
 * A value in a {@link YamlFile}, read as the type that its place calls for, whatever it looks like. A value that is not
 * of that type is an {@link UpshiftException} with its file, line and path.
 */
public final class YamlValue {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final String MERGE_KEY = "<<";
    private static final int MAX_PORT = 65_535;

    private final YamlFile file;
    private final Node node;
    private final String path;

    YamlValue(YamlFile file, Node node, String path) {
        this.file = file;
        this.node = node;
        this.path = path;
        file.countValue();
        String tag = node.getTag().getValue();
        if (!tag.startsWith(Tag.PREFIX)) {
            throw error(
                    "The tag " + tag + " is not supported here.",
                    "Write the value itself, in quotes if it starts with !.");
        }
        if (node.isRecursive()) {
            throw error(name() + " contains itself.", "Remove the alias that refers back to it.");
        }
    }

    /** A key with its value. */
    private record Entry(YamlValue key, YamlValue value) {}

    /** Nothing, or YAML's null. It reads as a list or mapping with nothing in it. */
    public boolean isEmpty() {
        return node instanceof ScalarNode scalar && scalar.isPlain() && NULLS.contains(scalar.getValue());
    }

    public boolean isMapping() {
        return node instanceof MappingNode;
    }

    public boolean isList() {
        return node instanceof SequenceNode;
    }

    /** Just as it is written; it may be blank if it is quoted. */
    public String rawText() {
        if (node instanceof ScalarNode scalar && !isEmpty()) {
            return scalar.getValue();
        }
        throw wrongShape("a single value");
    }

    /** Not blank, and without white space around it. */
    public String text() {
        String text = rawText().strip();
        if (text.isEmpty()) {
            throw error(name() + " is blank.", "Give it a value.");
        }
        return text;
    }

    /** @param description describes what the pattern allows, such as "an AMI ID" */
    public String matching(Pattern pattern, String description) {
        if (!pattern.matcher(text()).matches()) {
            throw mustBe(description);
        }
        return text();
    }

    public int integer(int min, int max) {
        String range = max == Integer.MAX_VALUE ? min + " up" : min + " to " + max;
        if (text().matches("[-+]?\\d{1,18}")) {
            long number = Long.parseLong(text());
            if (number >= min && number <= max) {
                return (int) number;
            }
        }
        throw mustBe("a whole number from " + range);
    }

    public Duration duration() {
        return parsed(Durations::parse);
    }

    public LocalDate date() {
        try {
            return LocalDate.parse(text());
        } catch (DateTimeParseException e) {
            throw mustBe("a date written year-month-day, such as 2027-01-31");
        }
    }

    /** No message repeats the URL, which may hold a password. */
    URI url() {
        String example = "Write it like https://shop.example.com/healthz.";
        URI url;
        try {
            url = new URI(text());
        } catch (URISyntaxException e) {
            throw error(name() + " is not a URL: " + e.getReason().toLowerCase(Locale.ROOT) + ".", example);
        }
        if (url.getRawAuthority() != null && url.getRawAuthority().contains("@")) {
            throw error(
                    name() + " contains a user name or password, which would be copied into every plan.",
                    "Use a URL that needs none, or a hook that reads them from its environment.");
        }
        boolean web = "http".equalsIgnoreCase(url.getScheme()) || "https".equalsIgnoreCase(url.getScheme());
        if (!web || url.getHost() == null || url.getPort() > MAX_PORT) {
            throw error(name() + " must be an http or https URL with a valid host and port.", example);
        }
        return url;
    }

    List<String> command() {
        List<String> words = isList() ? list(YamlValue::rawText) : List.of();
        if (words.isEmpty() || words.get(0).isBlank()) {
            throw error(
                    name() + " must be a list of a program and its arguments, because it is run without a shell.",
                    "Write it like [./smoke-test, --quick], or like [sh, -c, \"one | two\"] for a shell.");
        }
        return words;
    }

    /** The parser refuses with an {@link IllegalArgumentException} whose message says what it wanted. */
    public <T> T parsed(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw refused(e);
        }
    }

    UpshiftException refused(IllegalArgumentException why) {
        return error("In " + name() + ", " + why.getMessage() + ".", "Correct the value.");
    }

    /** The value that a key of this mapping has when it is left out. */
    YamlValue implied(String key, String text) {
        return new YamlValue(
                file,
                new ScalarNode(Tag.STR, true, text, ScalarStyle.PLAIN, node.getStartMark(), node.getEndMark()),
                pathOf(key));
    }

    String pathOf(String key) {
        return path.isEmpty() ? key : path + "." + key;
    }

    /** Constants are spelled as {@link Names} spells them. */
    public <E> E oneOf(Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        List<String> names =
                constants.stream().map(constant -> Names.of((Enum<?>) constant)).toList();
        if (!names.contains(text())) {
            throw error(name() + " cannot be '" + text() + "'.", suggestion(text(), names, "values"));
        }
        return constants.get(names.indexOf(text()));
    }

    public <T> List<T> list(Function<YamlValue, T> reader) {
        if (isEmpty()) {
            return List.of();
        }
        if (!(node instanceof SequenceNode sequence)) {
            throw wrongShape("a list");
        }
        List<Node> items = sequence.getValue();
        return IntStream.range(0, items.size())
                .mapToObj(index -> reader.apply(new YamlValue(file, items.get(index), path + "[" + index + "]")))
                .toList();
    }

    /** A mapping whose keys the user chooses, in the file's order. Keys that read as equal are an error. */
    public <K, V> Map<K, V> map(Function<YamlValue, K> keyReader, Function<YamlValue, V> valueReader) {
        Map<K, V> map = new LinkedHashMap<>();
        for (Entry entry : entries().values()) {
            K key = keyReader.apply(entry.key());
            if (map.put(key, valueReader.apply(entry.value())) != null) {
                throw entry.key().error(name() + " has " + key + " twice.", "Keep one of them.");
            }
        }
        return Collections.unmodifiableMap(map);
    }

    public YamlFields fields(String... known) {
        return fields(List.of(known));
    }

    /** Reads a mapping in a third-party file, where unknown keys are not an error. */
    public YamlFields someFields() {
        return fields(List.copyOf(entries().keySet()));
    }

    /** Checks this value as a {@code formatVersion}. */
    public void requireKnownFormat() {
        if (integer(1, Integer.MAX_VALUE) > Documents.FORMAT_VERSION) {
            throw error(
                    "This is format " + text() + ", from a newer Upshift, and this release could misread it.",
                    "Use the release that wrote the file, or a later one.");
        }
    }

    /** A mapping with fixed keys. Any other key is an error that suggests the nearest. */
    public YamlFields fields(List<String> known) {
        return fields(known, key -> Optional.empty());
    }

    /** @param sectionOf the key under which an unknown one belongs, if there is one */
    YamlFields fields(List<String> known, Function<String, Optional<String>> sectionOf) {
        Map<String, YamlValue> values = new HashMap<>();
        entries().forEach((key, entry) -> {
            if (!known.contains(key)) {
                String place = path.isEmpty() ? "" : " in " + path;
                String fix = sectionOf
                        .apply(key)
                        .map(section -> "Indent it under '" + section + "'.")
                        .orElseGet(() -> suggestion(key, known, "keys"));
                throw entry.key().error("Unknown key '" + key + "'" + place + ".", fix);
            }
            values.put(key, entry.value());
        });
        return new YamlFields(this, values);
    }

    /** As JSON in which every scalar is a string, for a record's own types to interpret. */
    public JsonNode tree() {
        if (isMapping()) {
            return Json.MAPPER.createObjectNode().setAll(map(YamlValue::asKey, YamlValue::tree));
        }
        if (isList()) {
            return Json.MAPPER.createArrayNode().addAll(list(YamlValue::tree));
        }
        return isEmpty() ? Json.MAPPER.nullNode() : Json.MAPPER.stringNode(rawText());
    }

    /** Why this value's {@link #tree} does not fit a record, at the line nearest to the fault. */
    public UpshiftException misfit(JacksonException failure, String fix) {
        YamlValue nearest = this;
        YamlValue value = this;
        for (JacksonException.Reference part : failure.getPath()) {
            Entry entry = value.isMapping() ? value.entries().get(part.getPropertyName()) : null;
            if (entry == null) {
                break;
            }
            nearest = entry.key();
            value = entry.value();
        }
        String advice = fix;
        if (failure instanceof UnrecognizedPropertyException unknown) {
            List<String> known = unknown.getKnownPropertyIds().stream()
                    .map(String::valueOf)
                    .sorted()
                    .toList();
            advice = suggestion(unknown.getPropertyName(), known, "keys");
        }
        return nearest.error(FieldFault.of(failure).description() + ".", advice);
    }

    /** A mapping's own keys win over merged ones, and an earlier merge over a later. */
    private Map<String, Entry> entries() {
        if (isEmpty()) {
            return Map.of();
        }
        if (!(node instanceof MappingNode mapping)) {
            throw wrongShape("a mapping");
        }
        Map<String, Entry> entries = new LinkedHashMap<>();
        List<YamlValue> merged = new ArrayList<>();
        for (NodeTuple tuple : mapping.getValue()) {
            YamlValue key = new YamlValue(file, tuple.getKeyNode(), path);
            String word = key.asKey();
            if (word.equals(MERGE_KEY)) {
                YamlValue source = new YamlValue(file, tuple.getValueNode(), path);
                merged.addAll(source.isList() ? source.list(item -> item) : List.of(source));
                continue;
            }
            YamlValue value = new YamlValue(file, tuple.getValueNode(), pathOf(word));
            Entry earlier = entries.putIfAbsent(word, new Entry(key, value));
            if (earlier != null) {
                throw key.error(
                        value.name() + " is set twice, here and at line "
                                + earlier.key().line() + ".",
                        "Keep one of them, or merge the two.");
            }
        }
        merged.forEach(source -> source.entries().forEach(entries::putIfAbsent));
        return entries;
    }

    private String asKey() {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw error("A key must be a single word, not " + shape() + ".", "Check the brackets and the indentation.");
    }

    /**
     * Creates an error for a problem that only the caller can detect. The message is prefixed with the file and line.
     */
    public UpshiftException error(String message, String fix) {
        return file.error(line(), message, fix);
    }

    /** The value's place, such as {@code hooks[0].when}. */
    public String name() {
        return path.isEmpty() ? "The file" : path;
    }

    private int line() {
        return YamlFile.lineOf(node.getStartMark());
    }

    private UpshiftException mustBe(String description) {
        return error(name() + " must be " + description + ", not '" + text() + "'.", "Correct the value.");
    }

    private UpshiftException wrongShape(String wanted) {
        if (isEmpty()) {
            return error(name() + " has no value.", "Give it one, or remove it.");
        }
        String fix = switch (wanted) {
            case "a list" -> "Start each item with `- ` on a line of its own, or write [a, b].";
            case "a mapping" -> "Write `key: value` pairs, with a space after each colon.";
            default -> "Write one value, in quotes if it contains \": \" or starts with [ or {.";
        };
        return error(name() + " must be " + wanted + ", not " + shape() + ".", fix);
    }

    private String shape() {
        if (isMapping()) {
            return "a mapping";
        }
        return isList() ? "a list" : "a single value";
    }

    private static String suggestion(String typed, List<String> known, String noun) {
        String all = "The " + noun + " here are " + String.join(", ", known) + ".";
        return Spelling.nearest(typed, known)
                .map(nearest -> "Did you mean '" + nearest + "'? " + all)
                .orElse(all);
    }
}
