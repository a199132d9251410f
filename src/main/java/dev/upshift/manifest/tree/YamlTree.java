package dev.upshift.manifest.tree;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Builds a tree from the YAML parser's events. Aliases share their anchor's tree, and tags are passed over. */
final class YamlTree {
    /** The parser copies its whole buffer to read on, so a small one makes long scalars slow. */
    private static final int MOST_BUFFERED = 1 << 16;

    /** By the size of the buffer, a power of two. Making the settings takes as long as parsing a small document. */
    private static final Map<Integer, Parse> PARSERS = new ConcurrentHashMap<>();

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private final Iterator<Event> events;
    private final int firstLine;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long values;
    private long aliasedValues;

    /** {@code size} counts what its own aliases stand for. */
    private record Anchored(JsonNode tree, long size) {}

    private YamlTree(String text, int firstLine) {
        this.firstLine = firstLine;
        int buffered = Integer.highestOneBit(Math.min(text.length() + 2, MOST_BUFFERED - 1)) * 2;
        events = PARSERS.computeIfAbsent(buffered, YamlTree::parser)
                .parseString(text)
                .iterator();
    }

    private static Parse parser(int buffered) {
        return new Parse(LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(buffered)
                .build());
    }

    static List<JsonNode> parse(String text, int firstLine) {
        try {
            return new YamlTree(text, firstLine).documents();
        } catch (MarkedYamlEngineException e) {
            // What follows "found" quotes the document.
            String problem = e.getProblem().replaceFirst("(?s),? but (found|got) .*", "");
            int line = e.getProblemMark().map(Mark::getLine).orElse(0);
            int lastLine = (int) Math.max(0, text.lines().count() - 1);
            throw new Unreadable("Not valid YAML: " + problem + ".", firstLine + Math.min(line, lastLine));
        } catch (ReaderException e) {
            int at = Math.max(0, text.indexOf(e.getCodePoint()));
            int line = (int)
                    text.substring(0, at).chars().filter(sign -> sign == '\n').count();
            throw new Unreadable(
                    e.getCodePoint() == 0
                            ? Unreadable.NOT_TEXT
                            : "Not valid YAML: it holds the control character U+%04X.".formatted(e.getCodePoint()),
                    firstLine + line);
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new Unreadable("Not valid YAML.", firstLine);
        }
    }

    private List<JsonNode> documents() {
        List<JsonNode> trees = new ArrayList<>();
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                trees.add(tree(events.next(), 0, true));
            }
        }
        return trees;
    }

    /** @param wanted if false, the value is checked like any other, but only its parts with an anchor are filled in */
    private JsonNode tree(Event event, int depth, boolean wanted) {
        if (depth >= Limits.NESTING && event instanceof CollectionStartEvent) {
            throw Trees.tooDeep(lineOf(event));
        }
        if (event instanceof AliasEvent alias) {
            return resolve(alias);
        }
        long before = values++;
        Optional<Anchor> anchor = ((NodeEvent) event).getAnchor();
        boolean kept = wanted || anchor.isPresent();
        JsonNode tree = switch (event.getEventId()) {
            case MappingStart -> mapping(depth, kept);
            case SequenceStart -> sequence(depth, kept);
            default -> kept ? scalar((ScalarEvent) event) : JsonNodeFactory.instance.nullNode();
        };
        if (anchor.isPresent()) {
            anchors.put(anchor.get().getValue(), new Anchored(tree, values - before));
        }
        return tree;
    }

    private JsonNode mapping(int depth, boolean kept) {
        Mapping mapping = new Mapping();
        for (Event next = events.next(); next.getEventId() != Event.ID.MappingEnd; next = events.next()) {
            JsonNode key = tree(next, depth + 1, kept);
            if (key.isContainer()) {
                throw new Unreadable(
                        "A key is itself a mapping or a list, which Kubernetes does not accept.", lineOf(next));
            }
            String name = key.asString("");
            boolean wanted = kept && !Trees.UNUSED.contains(name);
            JsonNode value = tree(events.next(), depth + 1, wanted);
            if (name.equals("<<")) {
                (value.isArray() ? value.valueStream() : Stream.of(value)).forEach(mapping::inherit);
            } else if (wanted) {
                mapping.set(name, value, lineOf(next));
            }
        }
        return mapping;
    }

    private JsonNode sequence(int depth, boolean kept) {
        ArrayNode sequence = JsonNodeFactory.instance.arrayNode();
        for (Event next = events.next(); next.getEventId() != Event.ID.SequenceEnd; next = events.next()) {
            JsonNode item = tree(next, depth + 1, kept);
            if (kept) {
                sequence.add(item);
            }
        }
        return sequence;
    }

    private JsonNode scalar(ScalarEvent scalar) {
        boolean block = scalar.getScalarStyle() == ScalarStyle.LITERAL;
        return scalar.isPlain() && NULLS.contains(scalar.getValue())
                ? JsonNodeFactory.instance.nullNode()
                : ManifestText.of(scalar.getValue(), lineOf(scalar) + (block ? 1 : 0), block);
    }

    private JsonNode resolve(AliasEvent alias) {
        Anchored anchored = anchors.get(alias.getAlias().getValue());
        if (anchored == null) {
            throw new Unreadable("Not valid YAML: an alias refers to an undefined anchor.", lineOf(alias));
        }
        values += anchored.size();
        aliasedValues += anchored.size();
        if (aliasedValues > Limits.ALIASED_VALUES) {
            throw new Unreadable(
                    "Its YAML aliases expand to more than the limit of " + Limits.ALIASED_VALUES + " values.",
                    lineOf(alias));
        }
        return anchored.tree();
    }

    private int lineOf(Event event) {
        return firstLine + event.getStartMark().map(Mark::getLine).orElse(0);
    }
}
