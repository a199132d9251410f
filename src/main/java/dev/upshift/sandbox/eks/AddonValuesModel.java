package dev.upshift.sandbox.eks;

import com.networknt.schema.Error;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck.Cause;
import dev.upshift.model.aws.AddonValuesCheck.Rejection;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.port.EksPort;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds each add-on version's schema, and rejects configuration values that violate it, as EKS does. A sandbox rarely
 * knows every version's schema, so it often substitutes another version's.
 */
record AddonValuesModel(Snapshot.Offerings offerings) {

    JsonNode schemaOf(String addon, Version version) {
        return known(addon, version)
                .or(() -> nearest(addon, version))
                .or(() -> AddonPackage.named(addon).map(AddonPackage::schema))
                .orElseGet(Json.MAPPER::createObjectNode);
    }

    void requireValid(EksPort.AddonRequest request, @Nullable Addon present) {
        String addon = request.addon();
        JsonNode schema = schemaOf(addon, request.version());
        ObjectNode values = Json.objectIn(request.configurationValues())
                .orElseThrow(() ->
                        AwsRefusals.invalid("ConfigurationValue provided in request is not a JSON or YAML object"));
        List<String> errors = new ArrayList<>(errors(schema, values));
        if (present != null && known(addon, request.version()).isEmpty()) {
            // EKS accepted the current values, so a substitute schema must not reject them.
            Json.objectIn(present.configurationValues()).ifPresent(taken -> errors.removeAll(errors(schema, taken)));
        }
        if (!errors.isEmpty()) {
            throw AwsRefusals.invalid(
                    "ConfigurationValue provided in request is not supported: Json schema validation failed with error: "
                            + errors);
        }
    }

    /**
     * A snapshot has only the keys that some version rejects. These values stand in for the real ones in a copy, so that
     * it refuses the same versions for the same keys.
     */
    static Addon withRejectedKeys(Addon addon, Snapshot.Offerings offerings) {
        ObjectNode values = Json.MAPPER.createObjectNode();
        List<Rejection> rejections = offerings.valuesOf(addon.name()).stream()
                .flatMap(check -> check.verdicts().stream())
                .flatMap(verdict -> verdict.rejections().stream())
                .toList();
        if (addon.configurationValues() != null || rejections.isEmpty()) {
            return addon;
        }
        for (Rejection rejection : rejections) {
            ObjectNode place = values;
            for (String key : existingKeys(rejection)) {
                place = place.withObjectProperty(key);
            }
        }
        return addon.withConfigurationValues(values.toString());
    }

    /** The real schema, or one that rejects what the real one was seen to reject. */
    private Optional<JsonNode> known(String addon, Version version) {
        return schemasOf(addon)
                .filter(schema -> schema.version().equals(version))
                .map(AddonSchema::schema)
                .findFirst()
                .or(() -> offerings
                        .valuesOf(addon)
                        .flatMap(check -> check.verdictOn(version))
                        .filter(verdict -> !verdict.rejections().isEmpty())
                        .map(verdict -> rejecting(verdict.rejections())));
    }

    private Optional<JsonNode> nearest(String addon, Version version) {
        Comparator<AddonSchema> byVersion = Comparator.comparing(AddonSchema::version);
        return schemasOf(addon)
                .filter(schema -> schema.version().isBefore(version))
                .max(byVersion)
                .or(() -> schemasOf(addon).min(byVersion))
                .map(AddonSchema::schema);
    }

    private Stream<AddonSchema> schemasOf(String addon) {
        return offerings.addonSchemas().stream().filter(schema -> schema.addon().equals(addon));
    }

    private static JsonNode rejecting(List<Rejection> rejections) {
        ObjectNode schema = Json.MAPPER.createObjectNode();
        for (Rejection rejection : rejections) {
            List<String> path = rejection.path();
            int depth = rejection.cause() == Cause.INVALID_VALUE ? path.size() : Math.max(0, path.size() - 1);
            ObjectNode place = schema.withArrayProperty("allOf").addObject();
            for (String key : path.subList(0, depth)) {
                place = place.putObject("properties").putObject(key);
            }
            if (depth == path.size()) {
                place.putObject("not");
            } else if (rejection.cause() == Cause.MISSING_KEY) {
                place.putArray("required").add(path.get(depth));
            } else {
                place.put("additionalProperties", false)
                        .putObject("patternProperties")
                        .putObject("^(?!" + Pattern.quote(path.get(depth)) + "$)");
            }
        }
        return schema;
    }

    private static List<String> existingKeys(Rejection rejection) {
        List<String> path = rejection.path();
        return rejection.cause() == Cause.MISSING_KEY && !path.isEmpty() ? path.subList(0, path.size() - 1) : path;
    }

    private static List<String> errors(JsonNode schema, JsonNode values) {
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                .getSchema(schema)
                .validate(values)
                .stream()
                .map(Error::toString)
                .toList();
    }
}
