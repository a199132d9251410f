package dev.upshift.plan.planner;

import dev.upshift.catalog.StockSettings;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.store.Json;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What planning needs to know about CoreDNS's configuration. */
final class Corefiles {
    static final String READY_FAULT = "lacks the ready plugin, without which the pods of EKS's builds never turn Ready";

    private static final String PATH = "corefile";
    private static final Pattern READY = Pattern.compile("^[ \\t]*ready(\\s|$)", Pattern.MULTILINE);

    private Corefiles() {}

    static boolean isCorefile(AddonSetting setting) {
        return setting.path().equals(PATH);
    }

    static boolean lacksReadyPlugin(AddonSetting setting) {
        return isCorefile(setting)
                && !READY.matcher(setting.value().asString("")).find();
    }

    /** Whether the add-on's configuration values, JSON or YAML, hold this Corefile already. */
    static boolean isConfigured(AddonSetting corefile, Addon addon) {
        String values = addon.configurationValues();
        if (values == null || values.isBlank()) {
            return false;
        }
        try {
            JsonNode tree =
                    (values.stripLeading().startsWith("{\"") ? Json.MAPPER : YAMLMapper.shared()).readTree(values);
            return StockSettings.areAlike(tree.path(PATH), corefile.value());
        } catch (JacksonException e) {
            return false;
        }
    }
}
