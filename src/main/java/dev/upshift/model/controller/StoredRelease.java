package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Helm's whole record of one revision. Its values and its manifest can hold secrets, so it is never stored or printed. */
public record StoredRelease(ObjectRef release, int revision, JsonNode record) {
    /** A copy of the user's values. */
    public ObjectNode values() {
        return record.path("config") instanceof ObjectNode values
                ? values.deepCopy()
                : JsonNodeFactory.instance.objectNode();
    }

    /** The chart without its subcharts, which Helm does not store. */
    public JsonNode chart() {
        return record.path("chart");
    }

    public String manifest() {
        return record.path("manifest").asString("");
    }

    @Override
    public String toString() {
        return "revision " + revision + " of " + release;
    }
}
