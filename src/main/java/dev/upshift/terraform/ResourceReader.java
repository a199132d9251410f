package dev.upshift.terraform;

import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Effect;
import dev.upshift.model.terraform.Loss;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.ResourceKind;
import dev.upshift.model.terraform.Ties;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads one resource, of a plan's changes or of a state. Its fields may come in any order. */
final class ResourceReader {
    private static final Set<String> EXAMINED = Stream.of(
                    KubernetesResource.ARGUMENTS, TiesReader.ARGUMENTS, LossReader.ARGUMENTS)
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private final JsonParser json;
    private final boolean drifted;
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

    private ResourceReader(JsonParser json, boolean drifted) {
        this.json = json;
        this.drifted = drifted;
    }

    /**
     * Empty if it has no address, type or actions.
     *
     * @param drifted whether the change was made outside Terraform
     */
    static Optional<Resource> ofChange(JsonParser json, boolean drifted) {
        ResourceReader reader = new ResourceReader(json, drifted);
        Streaming.eachField(json, reader::readField);
        return reader.address.isEmpty() || reader.type.isEmpty() || reader.actions.isEmpty()
                ? Optional.empty()
                : Optional.of(reader.resource());
    }

    /** Empty unless it is an EKS resource. */
    static Optional<Resource> ofEksState(JsonParser json) {
        ResourceReader reader = new ResourceReader(json, false);
        Streaming.eachField(json, reader::readField);
        return ResourceKind.of(reader.type).isEks() ? Optional.of(reader.resource()) : Optional.empty();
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
            case "before_sensitive" -> secretBefore = Arguments.read(json, true, examined());
            case "after_sensitive" -> secretAfter = Arguments.read(json, true, examined());
            case "replace_paths" -> replacePaths = json.readValueAsTree();
            default -> json.skipChildren();
        }
    }

    /** Most of a large plan is resources that do not matter, and they are skipped if their type and actions came first. */
    private Arguments arguments(boolean compared) {
        boolean isUpdate = compared && (actions.isEmpty() || actions.contains("update"));
        boolean matters = compared
                ? !examined().isEmpty() && (!actions.contains("no-op") || mayBeContext())
                : type.isEmpty() || ResourceKind.of(type).isEks();
        if (isUpdate || matters) {
            return Arguments.read(json, compared, examined());
        }
        json.skipChildren();
        return Arguments.NONE;
    }

    private boolean mayBeContext() {
        return type.isEmpty()
                || KubernetesResource.isOne(type)
                || ResourceKind.of(type).isContext();
    }

    private Set<String> examined() {
        return mayBeContext() || ResourceKind.of(type) != ResourceKind.OTHER ? EXAMINED : Set.of();
    }

    private Resource resource() {
        // A data source is only ever read.
        Effect effect = managed && hasChange ? Effect.of(actions) : Effect.NONE;
        List<String> forcedBy =
                replacePaths.valueStream().map(this::pathOf).distinct().toList();
        ResourceKind kind = KubernetesResource.isOne(type)
                ? new KubernetesResource(type, effect == Effect.CREATE ? after : before).kind()
                : ResourceKind.of(type);
        ArgumentChange change = new ArgumentChange(before, after, unknown, secretBefore, secretAfter);
        boolean tied =
                kind.isContext() || effect == Effect.UPDATE || (effect != Effect.NONE && kind != ResourceKind.OTHER);
        Ties ties = tied ? new TiesReader(type, kind, effect, change).ties() : Ties.NONE;
        List<Loss> losses = effect == Effect.UPDATE ? new LossReader(type, kind, change).losses() : List.of();
        return new Resource(address, type, kind, managed, effect, reason, forcedBy, detail(kind, change), ties, losses);
    }

    private Resource.Detail detail(ResourceKind kind, ArgumentChange change) {
        if (!kind.isEks() && !drifted) {
            return Resource.Detail.NONE;
        }
        Set<String> changed = change.changed().collect(Collectors.toCollection(TreeSet::new));
        if (!kind.isEks()) {
            return new Resource.Detail(Map.of(), Map.of(), changed, Set.of());
        }
        Set<Attribute> unknowns = EnumSet.noneOf(Attribute.class);
        Arrays.stream(Attribute.values()).filter(unknown::marks).forEach(unknowns::add);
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
