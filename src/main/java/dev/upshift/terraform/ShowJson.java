package dev.upshift.terraform;

import dev.upshift.model.terraform.Attribute;
import dev.upshift.model.terraform.Resource;
import dev.upshift.model.terraform.TerraformPlan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** One JSON document that Terraform wrote, read as a stream. Variables, outputs and planned values are passed over. */
final class ShowJson {
    enum Kind {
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
    private static final Set<String> IDENTIFYING = Set.of(
            "format_version", "values", "lineage", "@level", "@message", "encrypted_data", "provider_schemas", "valid");

    private final JsonParser json;
    private final Set<String> fields = new HashSet<>();
    private final List<Resource> resources = new ArrayList<>();
    private final List<Resource> inState = new ArrayList<>();
    private final Map<String, Resource> drift = new LinkedHashMap<>();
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
    Kind kind() {
        if (fields.stream().anyMatch(ONLY_IN_PLANS::contains)) {
            return Kind.PLAN;
        }
        if (fields.contains("format_version") && !fields.contains("provider_schemas") && !fields.contains("valid")) {
            // Empty fields are left out of both, but a state's format has stayed at 1.0.
            return fields.contains("values") || formatVersion.matches("0\\.\\d+|1\\.0") ? Kind.STATE : Kind.PLAN;
        }
        if (fields.contains("encrypted_data")) {
            return Kind.ENCRYPTED;
        }
        if (fields.contains("lineage")) {
            return Kind.STATE_FILE;
        }
        return fields.contains("@level") || fields.contains("@message") ? Kind.LOG_LINE : Kind.OTHER;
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
                List.copyOf(drift.values()),
                fields.contains("configuration") ? Set.copyOf(pinnedReleases) : null,
                deferred);
    }

    private void readField(String name) {
        if (ONLY_IN_PLANS.contains(name) || IDENTIFYING.contains(name)) {
            fields.add(name);
        }
        switch (name) {
            case "format_version" -> formatVersion = Streaming.text(json);
            case "errored" -> errored = json.skipChildren().currentToken() == JsonToken.VALUE_TRUE;
            case "resource_changes" -> readChanges(false, this::keepChange);
            case "resource_drift" -> readChanges(true, this::keepDrift);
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

    private void keepDrift(Resource resource) {
        if (resource.changes()) {
            drift.put(resource.address(), resource);
        }
    }

    /** Terraform lists drift first. That a drifted resource stays as it is shows that the apply undoes nothing. */
    private void keepChange(Resource resource) {
        if (resource.changes() || resource.kind().isContext() || drift.containsKey(resource.address())) {
            resources.add(resource);
        }
    }

    private void readChanges(boolean drifted, Consumer<Resource> keep) {
        damaged |= json.currentToken() != JsonToken.START_ARRAY && json.currentToken() != JsonToken.VALUE_NULL;
        Streaming.eachElement(json, () -> {
            Optional<Resource> change = ResourceReader.ofChange(json, drifted);
            damaged |= change.isEmpty();
            change.ifPresent(keep);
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
                            json, () -> ResourceReader.ofEksState(json).ifPresent(inState::add));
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
