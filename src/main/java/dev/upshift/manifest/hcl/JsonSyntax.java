package dev.upshift.manifest.hcl;

import dev.upshift.manifest.hcl.Expression.Form;
import dev.upshift.manifest.tree.Unreadable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Parses a {@code .tf.json} file. Only its top level is known to hold blocks: see {@link Body#bodies}. */
record JsonSyntax(JsonParser json) {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern INTERPOLATION = Pattern.compile("(?<!\\$)\\$\\{[^}]*+}|(?<!%)%\\{[^}]*+}");
    private static final Map<String, Integer> LABELS = Map.of(
            "resource",
            2,
            "data",
            2,
            "ephemeral",
            2,
            "module",
            1,
            "variable",
            1,
            "output",
            1,
            "provider",
            1,
            "check",
            1);

    static Body parse(String text) {
        // A space for the byte order mark keeps every position.
        try (JsonParser json = JSON.createParser(
                ObjectReadContext.empty(), text.startsWith("\uFEFF") ? " " + text.substring(1) : text)) {
            if (json.nextToken() != JsonToken.START_OBJECT
                    || !(new JsonSyntax(json).value() instanceof Body file)
                    || json.nextToken() != null) {
                throw new Unreadable("It is not one JSON object.", 1);
            }
            List<Body.Block> blocks = new ArrayList<>();
            file.attributes().forEach(top -> collect(top.name(), List.of(), top.line(), top.value(), blocks));
            return new Body(List.of(), blocks, file.span());
        } catch (JacksonException e) {
            throw new Unreadable(
                    "Not valid JSON.",
                    e.getLocation() == null ? 1 : Math.max(1, e.getLocation().getLineNr()));
        }
    }

    /** Each label is one level of objects, and at any level a list stands for repetition. */
    private static void collect(String type, List<String> labels, int line, Expression value, List<Body.Block> blocks) {
        if (!(value instanceof Body body)) {
            value.parts().forEach(item -> collect(type, labels, item.span().line(), item, blocks));
        } else if (labels.size() == LABELS.getOrDefault(type, 0)) {
            blocks.add(new Body.Block(type, labels, line, body));
        } else {
            for (Body.Attribute label : body.attributes()) {
                collect(
                        type,
                        Stream.concat(labels.stream(), Stream.of(label.name())).toList(),
                        label.line(),
                        label.value(),
                        blocks);
            }
        }
    }

    private Expression value() {
        int line = json.currentTokenLocation().getLineNr();
        int start = (int) json.currentTokenLocation().getCharOffset();
        if (json.isExpectedStartObjectToken()) {
            List<Body.Attribute> attributes = new ArrayList<>();
            for (String name = json.nextName(); name != null; name = json.nextName()) {
                int nameLine = json.currentTokenLocation().getLineNr();
                json.nextToken();
                attributes.add(new Body.Attribute(name, nameLine, value()));
            }
            return new Body(attributes, List.of(), since(line, start));
        }
        if (json.isExpectedStartArrayToken()) {
            List<Expression> items = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                items.add(value());
            }
            return new Expression.Tuple(items, since(line, start));
        }
        String text = json.getString();
        if (json.hasToken(JsonToken.VALUE_STRING)) {
            return string(text, since(line, start));
        }
        Span span = new Span(line, start, start + text.length());
        return json.hasToken(JsonToken.VALUE_NULL)
                ? new Expression.Reference(text, span)
                : new Expression.Literal(text, Form.BARE, span);
    }

    private static Expression string(String text, Span span) {
        String known = INTERPOLATION.matcher(text).replaceAll(Expression.Interpolated.UNKNOWN);
        String unescaped = known.replace("$${", "${").replace("%%{", "%{");
        return known.equals(text)
                ? new Expression.Literal(unescaped, Form.QUOTED, span)
                : new Expression.Interpolated(unescaped, Form.QUOTED, List.of(), span);
    }

    private Span since(int line, int start) {
        return new Span(line, start, (int) json.currentLocation().getCharOffset());
    }
}
