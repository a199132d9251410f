package dev.upshift.model.kube;

import tools.jackson.databind.JsonNode;

/**
 * One setting of a default add-on, as it stands in the cluster. The path is the setting's place in the add-on's
 * configuration values, such as {@code env.WARM_IP_TARGET} or {@code corefile}, whether or not the schema has it.
 */
public record AddonSetting(String path, JsonNode value) {}
