package dev.upshift.fix.text;

import dev.upshift.manifest.tree.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Takes the positions of values from the events of the YAML parser. */
final class YamlEditor extends Editor {
    private static final int MOST_BUFFERED = 1 << 16;
    private final String text;
    /** The length of the byte order mark, which the parser does not get to see. */
    private final int skipped;

    private final List<String> tokens = new ArrayList<>();
    private final Map<Integer, List<Entry>> entriesByLine = new HashMap<>();
    /** A name can be given to several nodes, and an alias means the latest. */
    private final Map<Anchor, Node> anchored = new HashMap<>();

    /** A mapping, a list or a single value. */
    private static final class Node {
        final @Nullable Node parent;
        final Event event;
        final Set<String> values = new HashSet<>();

        @Nullable
        Node pendingKey;

        boolean isAliased;

        Node(@Nullable Node parent, Event event) {
            this.parent = parent;
            this.event = event;
        }
    }

    private record Entry(String key, Node mapping, Node value, int index) {}

    YamlEditor(String text) throws Unsafe {
        super(text);
        this.text = text;
        skipped = text.startsWith("\uFEFF") ? 1 : 0;
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(text.length() + 2, MOST_BUFFERED))
                .build();
        try {
            Node open = null;
            for (Event event : new Parse(settings).parseString(text.substring(skipped))) {
                open = read(event, open);
                tokens.add(event instanceof ScalarEvent scalar ? scalar.getValue() : event.toString());
            }
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new Unsafe(
                    "The file is a template or is not valid YAML, so the result of an edit cannot be checked.");
        }
    }

    /** Returns the mapping or list that is open after the event. */
    private @Nullable Node read(Event event, @Nullable Node open) {
        return switch (event.getEventId()) {
            case MappingStart, SequenceStart -> add(event, open);
            case MappingEnd, SequenceEnd -> Objects.requireNonNull(open).parent;
            case Scalar, Alias -> add(event, open).parent;
            default -> open;
        };
    }

    private Node add(Event event, @Nullable Node parent) {
        Node node = new Node(parent, event);
        if (event instanceof AliasEvent alias) {
            Optional.ofNullable(anchored.get(alias.getAlias())).ifPresent(target -> {
                target.isAliased = true;
                if (parent != null && target.event instanceof ScalarEvent scalar) {
                    parent.values.add(scalar.getValue());
                }
            });
        } else {
            ((NodeEvent) event).getAnchor().ifPresent(anchor -> anchored.put(anchor, node));
        }
        if (parent != null && parent.event.getEventId() == Event.ID.MappingStart) {
            addToMapping(node, parent);
        }
        return node;
    }

    private void addToMapping(Node node, Node mapping) {
        Node key = mapping.pendingKey;
        mapping.pendingKey = key == null ? node : null;
        if (key != null && key.event instanceof ScalarEvent name) {
            entriesByLine
                    .computeIfAbsent(name.getStartMark().orElseThrow().getLine() + 1, line -> new ArrayList<>())
                    .add(new Entry(name.getValue(), mapping, node, tokens.size()));
            if (node.event instanceof ScalarEvent scalar) {
                mapping.values.add(scalar.getValue());
            }
        }
    }

    @Override
    Slot locate(Field field) throws Unsafe {
        List<Entry> onLine = entriesByLine.getOrDefault(field.line(), List.of()).stream()
                .filter(entry -> entry.key().equals(field.key()))
                .filter(entry -> entry.value().event instanceof AliasEvent
                        || tokens.get(entry.index()).equals(field.value()))
                .toList();
        Predicate<Entry> isBeside = one -> one.mapping().values.contains(field.beside());
        Entry entry = only(
                onLine.size() < 2 ? onLine : onLine.stream().filter(isBeside).toList());
        if (!(entry.value().event instanceof ScalarEvent scalar)) {
            throw new Unsafe("The value is an alias, so an edit would also change whatever else uses its anchor.");
        }
        for (Node node = entry.value(); node != null; node = node.parent) {
            if (node.isAliased) {
                throw new Unsafe("It is under the anchor &%s, which is used elsewhere in the file."
                        .formatted(((NodeEvent) node.event)
                                .getAnchor()
                                .orElseThrow()
                                .getValue()));
            }
        }
        // The parser counts code points. The start of its scalar includes any anchor or tag, so measure from the end.
        int end = text.offsetByCodePoints(
                        skipped, scalar.getEndMark().orElseThrow().getIndex())
                - (scalar.isPlain() ? 0 : 1);
        return new Slot(entry.index(), end - field.value().length(), end, !scalar.isPlain());
    }

    @Override
    List<String> tokens() {
        return tokens;
    }

    @Override
    Editor reparse(String edited) throws Unsafe {
        return new YamlEditor(edited);
    }
}
