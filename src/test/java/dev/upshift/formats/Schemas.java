package dev.upshift.formats;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import dev.upshift.store.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Holds documents to the published schemas. */
public final class Schemas {
    static final SchemaRegistry REGISTRY = SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            registry -> registry.schemaRegistryConfig(
                    SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));

    private Schemas() {}

    /** What is wrong with a document, by the schema of the kind that it claims to be. */
    public static List<String> violations(String document) {
        JsonNode tree = Json.MAPPER.readTree(document);
        return violations(tree.path("kind").asString(), tree);
    }

    static List<String> violations(String schema, JsonNode document) {
        return REGISTRY.getSchema(Json.MAPPER.readTree(file(schema))).validate(document).stream()
                .map(Object::toString)
                .toList();
    }

    static Path file(String schema) {
        return Path.of("schemas", schema + ".schema.json");
    }
}
