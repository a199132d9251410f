package dev.upshift.terraform;

import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One JSON document that Terraform wrote, read as a stream. Variables, outputs and planned values are passed over. */
final class ShowJson {
    enum Sort {
        PLAN,
        /** From {@code show -json} without a plan. */
        STATE,
        STATE_FILE,
        LOG_LINE,
        ENCRYPTED,
        OTHER
    }

    private static final Set<String> ONLY_IN_PLANS = Set.of(
            "resource_changes",
            "planned_values",
            "configuration",
            "errored",
            "prior_state",
            "resource_drift",
            "output_changes");
    private static final Set<String> TELLING = Set.of(
            "format_version", "values", "lineage", "@level", "@message", "encrypted_data", "provider_schemas", "valid");

    private final JsonParser json;
    private final Set<String> fields = new HashSet<>();
    private final List<Resource> resources = new ArrayList<>();
    private final List<Resource> inState = new ArrayList<>();
    private final List<Resource> drift = new ArrayList<>();
    private final Set<String> pinnedReleases = new HashSet<>();
    private String formatVersion = "";
    private boolean errored;
    private boolean damaged;
    private int deferred;

    ShowJson(JsonParser json) {
        this.json = json;
    }

    void read() {
        json.nextToken();
        Streaming.eachField(json, this::readField);
    }

    /** By the fields that have been read, so it also answers for a document that was cut off. */
    Sort sort() {
        if (fields.stream().anyMatch(ONLY_IN_PLANS::contains)) {
            return Sort.PLAN;
        }
        if (fields.contains("format_version") && !fields.contains("provider_schemas") && !fields.contains("valid")) {
            // Empty fields are left out of both, but a state's format has stayed at 1.0.
            return fields.contains("values") || formatVersion.matches("0\\.\\d+|1\\.0") ? Sort.STATE : Sort.PLAN;
        }
        if (fields.contains("encrypted_data")) {
            return Sort.ENCRYPTED;
        }
        if (fields.contains("lineage")) {
            return Sort.STATE_FILE;
        }
        return fields.contains("@level") || fields.contains("@message") ? Sort.LOG_LINE : Sort.OTHER;
    }

    String formatVersion() {
        return formatVersion;
    }

    boolean errored() {
        return errored;
    }

    /** Some change lacks its address, type or actions. */
    boolean damaged() {
        return damaged;
    }

    /** A plan made with -target lists few resources, but its prior state has them all. */
    TerraformPlan plan() {
        Set<String> listed = resources.stream()
                .filter(resource -> resource.kind().isEks())
                .map(Resource::address)
                .collect(Collectors.toSet());
        List<Resource> all = Stream.concat(
                        resources.stream(), inState.stream().filter(resource -> listed.add(resource.address())))
                .toList();
        return new TerraformPlan(
                all,
                List.copyOf(drift),
                fields.contains("configuration") ? Set.copyOf(pinnedReleases) : null,
                deferred);
    }

    private void readField(String name) {
        if (ONLY_IN_PLANS.contains(name) || TELLING.contains(name)) {
            fields.add(name);
        }
        switch (name) {
            case "format_version" -> formatVersion = Streaming.text(json);
            case "errored" -> errored = json.skipChildren().currentToken() == JsonToken.VALUE_TRUE;
            case "resource_changes" ->
                readChanges(
                        resources,
                        resource -> resource.changes() || resource.kind().isEks());
            case "resource_drift" -> readChanges(drift, Resource::changes);
            case "deferred_changes" ->
                Streaming.eachElement(json, () -> {
                    deferred++;
                    json.skipChildren();
                });
            case "prior_state" -> Streaming.inField(json, "values", this::readValues);
            case "values" -> readValues();
            case "configuration" -> Streaming.inField(json, "root_module", () -> readBlocks(""));
            default -> json.skipChildren();
        }
    }

    private void readChanges(List<Resource> into, Predicate<Resource> matters) {
        damaged |= json.currentToken() != JsonToken.START_ARRAY && json.currentToken() != JsonToken.VALUE_NULL;
        Streaming.eachElement(json, () -> {
            Optional<Resource> change = ResourceReader.ofChange(json);
            damaged |= change.isEmpty();
            change.filter(matters).ifPresent(into::add);
        });
    }

    private void readValues() {
        Streaming.inField(json, "root_module", this::readModule);
    }

    private void readModule() {
        Streaming.eachField(json, name -> {
            switch (name) {
                case "resources" ->
                    Streaming.eachElement(
                            json,
                            () -> Optional.of(ResourceReader.ofState(json))
                                    .filter(resource -> resource.kind().isEks())
                                    .ifPresent(inState::add));
                case "child_modules" -> Streaming.eachElement(json, this::readModule);
                default -> json.skipChildren();
            }
        });
    }

    private void readBlocks(String module) {
        Streaming.eachField(json, name -> {
            switch (name) {
                case "resources" -> Streaming.eachElement(json, () -> readBlock(module));
                case "module_calls" ->
                    Streaming.eachField(
                            json,
                            call -> Streaming.inField(
                                    json, "module", () -> readBlocks(module + "module." + call + ".")));
                default -> json.skipChildren();
            }
        });
    }

    private void readBlock(String module) {
        StringBuilder address = new StringBuilder(module);
        AtomicBoolean pins = new AtomicBoolean();
        Streaming.eachField(json, name -> {
            switch (name) {
                case "address" -> address.append(Streaming.text(json));
                case "expressions" ->
                    Streaming.inField(json, Attribute.RELEASE.argument(), () -> {
                        pins.set(true);
                        json.skipChildren();
                    });
                default -> json.skipChildren();
            }
        });
        if (pins.get()) {
            pinnedReleases.add(address.toString());
        }
    }
}
