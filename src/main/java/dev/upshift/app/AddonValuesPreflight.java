package dev.upshift.app;

import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.observe.AddonSchemas;
import dev.upshift.plan.Action;
import dev.upshift.plan.Step;
import dev.upshift.policy.addon.AddonFindings;
import dev.upshift.port.EksPort;
import dev.upshift.port.ReadPorts;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Checks the add-ons' configuration values as they are just before a run. They may have changed since planning, and a
 * plan from a saved snapshot may not have had the schemas.
 */
public final class AddonValuesPreflight {
    private AddonValuesPreflight() {}

    /** The blockers among these steps' add-on updates. A schema that cannot be read gives none. */
    public static List<Finding> of(ReadPorts ports, List<Step> steps) {
        Map<String, List<Version>> targets = new TreeMap<>();
        for (Step step : steps) {
            if (step.action() instanceof Action.UpdateAddon update && !step.goesThroughTerraform()) {
                targets.computeIfAbsent(update.name(), unused -> new ArrayList<>())
                        .add(update.to());
            }
        }
        return Rules.distinct(targets.entrySet().stream()
                .flatMap(entry -> ports.eks().addon(entry.getKey()).stream()
                        .flatMap(addon -> rejections(ports.eks(), addon, entry.getValue()))));
    }

    private static Stream<Finding> rejections(EksPort eks, Addon addon, List<Version> targets) {
        return Json.objectIn(addon.configurationValues()).filter(values -> !values.isEmpty()).stream()
                .flatMap(values -> AddonSchemas.judge(
                        eks,
                        addon.version(),
                        values,
                        targets.stream()
                                .flatMap(version -> AddonSchemas.read(eks, addon.name(), version).stream())
                                .toList())
                        .stream())
                .flatMap(verdict -> verdict.rejections().stream()
                        .map(rejection -> AddonFindings.rejected(addon.name(), verdict.version(), rejection)));
    }
}
