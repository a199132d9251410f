package dev.upshift.policy.addon;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.PlacementPatch;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** An add-on's configuration values, which EKS keeps as a string of JSON or YAML. */
public final class AddonValues {
    private AddonValues() {}

    /** The values with these settings in their places. Without any, the text stays exactly as it was. */
    public static @Nullable String merge(@Nullable String values, List<AddonSetting> settings) {
        if (settings.isEmpty()) {
            return values;
        }
        ObjectNode tree = Json.objectIn(values)
                .orElseThrow(() -> new UpshiftException(
                        Reason.STEP_FAILED,
                        "The add-on's configuration values are not a JSON or YAML object, so settings cannot be added.",
                        "Correct them with 'aws eks update-addon', and apply the plan again."));
        settings.forEach(setting -> put(tree, setting));
        return Json.MAPPER.writeValueAsString(tree);
    }

    /** Values that hold these settings alone. */
    public static ObjectNode of(List<AddonSetting> settings) {
        ObjectNode tree = Json.MAPPER.createObjectNode();
        settings.forEach(setting -> put(tree, setting));
        return tree;
    }

    private static void put(ObjectNode tree, AddonSetting setting) {
        List<String> keys = List.of(setting.path().split("\\.", -1));
        ObjectNode parent = tree;
        for (String key : keys.subList(0, keys.size() - 1)) {
            parent = parent.get(key) instanceof ObjectNode child ? child : parent.putObject(key);
        }
        parent.set(keys.get(keys.size() - 1), setting.value());
    }

    public static boolean hasValueAt(@Nullable String values, String path) {
        return Json.objectIn(values)
                .filter(tree -> !tree.at(pointerTo(path)).isMissingNode())
                .isPresent();
    }

    /** Whether the annotations at this path keep the pods on EC2. */
    public static boolean avoidFargate(@Nullable String values, String path) {
        return Json.objectIn(values)
                .map(tree ->
                        tree.at(pointerTo(path)).path(PlacementPatch.ANNOTATION).asString(""))
                .equals(Optional.of(PlacementPatch.EC2_VALUE));
    }

    /** The values with that annotation added to those at this path, or taken from them. */
    public static String withPlatform(@Nullable String values, String path, PlacementPatch.Platform platform) {
        JsonNode present =
                Json.objectIn(values).orElseGet(Json.MAPPER::createObjectNode).at(pointerTo(path));
        ObjectNode annotations = present instanceof ObjectNode object ? object : Json.MAPPER.createObjectNode();
        if (platform == PlacementPatch.Platform.EC2) {
            annotations.put(PlacementPatch.ANNOTATION, PlacementPatch.EC2_VALUE);
        } else {
            annotations.remove(PlacementPatch.ANNOTATION);
        }
        return requireNonNull(merge(values, List.of(new AddonSetting(path, annotations))));
    }

    private static String pointerTo(String path) {
        return "/" + path.replace('.', '/');
    }
}
