package dev.upshift.terraform;

import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads one resource, of a plan's changes or of a state. Its fields may come in any order. */
final class ResourceReader {
    private final JsonParser json;
    private final List<String> actions = new ArrayList<>();
    private String address = "";
    private String type = "";
    private boolean managed = true;
    private boolean hasChange;
    private @Nullable String reason;
    private JsonNode replacePaths = MissingNode.getInstance();
    private Arguments before = Arguments.NONE;
    private Arguments after = Arguments.NONE;
    private Arguments unknown = Arguments.NONE;
    private Arguments secretBefore = Arguments.NONE;
    private Arguments secretAfter = Arguments.NONE;

    private ResourceReader(JsonParser json) {
        this.json = json;
    }

    /** Empty if it has no address, type or actions. */
    static Optional<Resource> ofChange(JsonParser json) {
        ResourceReader reader = new ResourceReader(json);
        Streaming.eachField(json, reader::readField);
        return reader.address.isEmpty() || reader.type.isEmpty() || reader.actions.isEmpty()
                ? Optional.empty()
                : Optional.of(reader.resource());
    }

    static Resource ofState(JsonParser json) {
        ResourceReader reader = new ResourceReader(json);
        Streaming.eachField(json, reader::readField);
        return reader.resource();
    }

    private void readField(String name) {
        switch (name) {
            case "address" -> address = Streaming.text(json);
            case "type" -> type = Streaming.text(json).intern();
            case "mode" -> managed = !Streaming.text(json).equals("data");
            case "action_reason" -> reason = Streaming.text(json).intern();
            case "change" -> {
                hasChange = true;
                Streaming.eachField(json, this::readChange);
            }
            case "values" -> {
                before = arguments(false);
                after = before;
            }
            case "sensitive_values" -> secretBefore = arguments(false);
            default -> json.skipChildren();
        }
    }

    private void readChange(String name) {
        switch (name) {
            case "actions" -> Streaming.eachElement(json, () -> actions.add(Streaming.text(json)));
            case "before" -> before = arguments(true);
            case "after" -> after = arguments(true);
            case "after_unknown" -> unknown = arguments(true);
            case "before_sensitive" -> secretBefore = Arguments.read(json, true);
            case "after_sensitive" -> secretAfter = Arguments.read(json, true);
            case "replace_paths" -> replacePaths = json.readValueAsTree();
            default -> json.skipChildren();
        }
    }

    private Arguments arguments(boolean compared) {
        if (type.isEmpty() || ResourceKind.of(type).isEks()) {
            return Arguments.read(json, compared);
        }
        json.skipChildren();
        return Arguments.NONE;
    }

    private Resource resource() {
        // A data source is only ever read.
        Effect effect = managed && hasChange ? Effect.of(actions) : Effect.NONE;
        List<String> forcedBy =
                replacePaths.valueStream().map(this::pathOf).distinct().toList();
        return new Resource(
                address,
                type,
                managed,
                effect,
                reason,
                forcedBy,
                ResourceKind.of(type).isEks() ? detail() : Resource.Detail.NONE);
    }

    private Resource.Detail detail() {
        Set<Attribute> unknowns = EnumSet.noneOf(Attribute.class);
        Arrays.stream(Attribute.values()).filter(unknown::marks).forEach(unknowns::add);
        Set<String> changed = after.differencesFrom(before)
                .filter(argument -> !unknown.touches(argument))
                .collect(Collectors.toCollection(TreeSet::new));
        return new Resource.Detail(valuesOf(before), valuesOf(after), changed, unknowns);
    }

    private Map<Attribute, Value> valuesOf(Arguments side) {
        Predicate<Attribute> isSecret = attribute -> secretBefore.marks(attribute) || secretAfter.marks(attribute);
        Map<Attribute, Value> values = new EnumMap<>(Attribute.class);
        for (Attribute attribute : Attribute.values()) {
            // An ARN contains the name.
            boolean secret = isSecret.test(attribute) || (attribute == Attribute.ARN && isSecret.test(Attribute.NAME));
            side.text(attribute).ifPresent(text -> values.put(attribute, new Value(text, secret)));
        }
        return values;
    }

    /** The keys of a sensitive map are secrets too, so a path stops short of them. */
    private String pathOf(JsonNode steps) {
        String argument = steps.path(0).asString("");
        if (secretBefore.touches(argument) || secretAfter.touches(argument)) {
            return argument;
        }
        return argument
                + steps.valueStream()
                        .skip(1)
                        .map(step -> step.isNumber() ? "[" + step + "]" : "." + step.asString(""))
                        .collect(Collectors.joining());
    }
}
