package dev.upshift.observe;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonValuesCheck;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.addon.AddonUpdatePath;
import dev.upshift.policy.addon.AddonValues;
import dev.upshift.port.EksPort;
import dev.upshift.store.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Checks each add-on's configuration values against the schemas of the versions that a plan may install. It is done
 * while reading, because the values may hold secrets and do not go into the snapshot.
 *
 * @param pins the versions that the settings or a release ask for
 */
record AddonValuesReader(EksPort eks, Reads reads, Catalog catalog, Map<String, Version> pins) {

    List<AddonValuesCheck> read(EksReader.Answer answer, List<AddonInstall> installs, Snapshot.Offerings offerings) {
        Map<String, String> values = new HashMap<>();
        installs.stream()
                .filter(install ->
                        answer.eks().addon(install.addon().addonName()).isEmpty())
                .forEach(install -> values.put(
                        install.addon().addonName(),
                        AddonValues.of(catalog.customSettings(install)).toString()));
        answer.addons().forEach(addon -> values.put(addon.name(), Objects.toString(addon.configurationValues(), "")));
        List<Supplier<AddonValuesCheck>> checks = AddonUpdatePath.allOf(answer.eks(), installs, offerings).stream()
                .map(route -> reads.later(() -> check(route, values.get(route.addon()))))
                .toList();
        return checks.stream().map(Supplier::get).toList();
    }

    private AddonValuesCheck check(AddonUpdatePath route, @Nullable String text) {
        Optional<ObjectNode> values = Json.objectIn(text);
        if (values.isEmpty() || values.get().isEmpty()) {
            return new AddonValuesCheck(route.addon(), values.isEmpty(), List.of());
        }
        List<AddonSchema> schemas = reads.each(
                route.possibleVersions(pins), version -> AddonSchemas.read(eks, route.addon(), version).stream());
        return new AddonValuesCheck(
                route.addon(), true, AddonSchemas.judge(eks, route.installed(), values.get(), schemas));
    }
}
