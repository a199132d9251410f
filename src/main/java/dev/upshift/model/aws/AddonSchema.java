package dev.upshift.model.aws;

import dev.upshift.model.Version;
import tools.jackson.databind.JsonNode;

/** The JSON Schema that a build's configuration values must satisfy. */
public record AddonSchema(String addon, Version version, JsonNode schema) {}
