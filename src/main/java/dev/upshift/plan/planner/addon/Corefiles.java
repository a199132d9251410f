package dev.upshift.plan.planner.addon;

import dev.upshift.catalog.StockSettings;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.store.Json;
import java.util.regex.Pattern;

/** Inspects CoreDNS Corefiles for the planner. */
final class Corefiles {
    static final String READY_FAULT =
            "lacks the ready plugin, without which the pods of the EKS add-on never become Ready";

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
        return Json.objectIn(addon.configurationValues())
                .filter(values -> StockSettings.areAlike(values.path(PATH), corefile.value()))
                .isPresent();
    }
}
