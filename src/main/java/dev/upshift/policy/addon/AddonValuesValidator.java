package dev.upshift.policy.addon;

import com.networknt.schema.Error;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck.Cause;
import dev.upshift.model.aws.AddonValuesCheck.Rejection;
import dev.upshift.model.aws.AddonValuesCheck.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;

/** Judges one add-on's configuration values by other versions' schemas. Nothing that it returns holds a value. */
public final class AddonValuesValidator {
    private final JsonNode values;
    private final List<Rejection> tolerated;

    /**
     * @param installed the schema of the version that has these values, if it could be read. EKS accepted them under it,
     *     so what it seems to reject only shows that EKS reads them differently, as with YAML's {@code yes}.
     */
    public AddonValuesValidator(JsonNode values, Optional<AddonSchema> installed) {
        this.values = values;
        tolerated = installed.flatMap(schema -> rejections(values, schema)).orElse(List.of());
    }

    /** Empty if the schema cannot be used. */
    public Optional<Verdict> judge(AddonSchema schema) {
        return rejections(values, schema)
                .map(all -> new Verdict(
                        schema.version(),
                        all.stream()
                                .filter(rejection -> !tolerated.contains(rejection))
                                .toList()));
    }

    private static Optional<List<Rejection>> rejections(JsonNode values, AddonSchema schema) {
        try {
            return Optional.of(
                    SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                            .getSchema(schema.schema())
                            .validate(values)
                            .stream()
                            .map(AddonValuesValidator::rejectionOf)
                            .distinct()
                            .sorted(Comparator.comparing(Rejection::key))
                            .toList());
        } catch (SchemaException | PatternSyntaxException e) {
            return Optional.empty();
        }
    }

    /** The library's own message is not used, since it may quote the value. */
    private static Rejection rejectionOf(Error error) {
        List<String> path = new ArrayList<>();
        NodePath location = error.getInstanceLocation();
        for (int depth = 0; depth < location.getNameCount(); depth++) {
            if (!(location.getElement(depth) instanceof String key)) {
                return new Rejection(List.copyOf(path), Cause.INVALID_VALUE);
            }
            path.add(key);
        }
        Cause cause = switch (error.getKeyword()) {
            case "additionalProperties", "unevaluatedProperties" -> Cause.UNKNOWN_KEY;
            case "required" -> Cause.MISSING_KEY;
            default -> Cause.INVALID_VALUE;
        };
        if (cause != Cause.INVALID_VALUE && error.getProperty() != null) {
            path.add(error.getProperty());
        }
        return new Rejection(List.copyOf(path), cause);
    }
}
