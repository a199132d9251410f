package dev.upshift.plan.planner.addon;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.policy.addon.AddonValues;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks whether the configuration schema of an add-on version accepts a setting. */
public final class ConfigurationSchema {
    /** This is enough for any real schema, and stops at circular references. */
    private static final int MOST_REFERENCES = 16;

    private final AddonSchema source;
    private @Nullable Schema compiled;

    public ConfigurationSchema(AddonSchema source) {
        this.source = source;
    }

    /** Why the setting cannot be carried over, if it cannot. It never quotes the value. */
    public Optional<String> objectionTo(AddonSetting setting) {
        List<String> keys = List.of(setting.path().split("\\.", -1));
        String values = "the configuration values of " + source.version();
        if (!declares(keys)) {
            return Optional.of(values + " have no field for it");
        }
        try {
            return compiled().validate(AddonValues.of(List.of(setting))).isEmpty()
                    ? Optional.empty()
                    : Optional.of(values + " do not accept its value");
        } catch (SchemaException e) {
            return Optional.of("the schema of " + values + " cannot be used to check it");
        }
    }

    /** A lenient schema lets an unknown key pass, but the add-on would do nothing with it. */
    private boolean declares(List<String> keys) {
        JsonNode schema = source.schema();
        for (String key : keys) {
            JsonNode parent = resolved(schema);
            schema = parent.path("properties").has(key)
                    ? parent.path("properties").path(key)
                    : parent.path("additionalProperties");
            if (!schema.isObject()) {
                return false;
            }
        }
        return true;
    }

    private JsonNode resolved(JsonNode schema) {
        JsonNode target = schema;
        for (int followed = 0;
                followed < MOST_REFERENCES && target.path("$ref").asString("").startsWith("#/");
                followed++) {
            target = source.schema().at(target.path("$ref").asString().substring(1));
        }
        return target;
    }

    private Schema compiled() {
        if (compiled == null) {
            compiled = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                    .getSchema(source.schema());
        }
        return compiled;
    }
}
