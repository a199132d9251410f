package dev.upshift.model.aws;

import dev.upshift.model.Version;
import tools.jackson.databind.JsonNode;

/** The JSON Schema that an add-on version's configuration values must satisfy. */
public record AddonSchema(String addon, Version version, JsonNode schema) {}
