package dev.upshift.sandbox.eks;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The workload and default settings that EKS installs for an add-on.
 *
 * @param stock its settings as shipped, by path
 */
record AddonPackage(
        ObjectRef workload, String image, Map<String, JsonNode> stock, List<OfferedVersion> builds, JsonNode schema) {
    private static final String REGISTRY = "registry.example/";

    /** Settings whose value is an object, which configuration values replace whole. */
    private static final Set<String> WHOLE = Set.of("resources", "nodeSelector", "affinity", "podAnnotations");

    /** EKS's autoscaler for CoreDNS runs in the control plane, so its settings are in no object of the cluster. */
    private static final String AUTOSCALING = "autoScaling";

    private static final Map<String, AddonPackage> BUNDLED = Json.MAPPER
            .treeToValue(Json.objectIn(Bundled.text("sandbox/offerings.yaml")).orElseThrow(), Bundle.class)
            .addons();

    record Bundle(Map<String, AddonPackage> addons) {}

    record OfferedVersion(Version version, KubeVersion from, KubeVersion to, List<KubeVersion> defaultFor) {}

    static Optional<AddonPackage> named(String addon) {
        return Optional.ofNullable(BUNDLED.get(addon));
    }

    static List<AddonVersion> allVersions() {
        return BUNDLED.entrySet().stream()
                .flatMap(addon -> addon.getValue().builds().stream()
                        .map(offered -> new AddonVersion(
                                addon.getKey(),
                                offered.version(),
                                offered.from().previous().upgradesTo(offered.to()),
                                offered.defaultFor(),
                                false)))
                .toList();
    }

    Image imageAt(Version version) {
        return new Image(REGISTRY + image + ":" + version);
    }

    /** The settings that configuration values stand for, by path. Only the default add-ons' take effect here. */
    static NavigableMap<String, JsonNode> settingsIn(String addon, @Nullable String configurationValues) {
        NavigableMap<String, JsonNode> settings = new TreeMap<>();
        if (DefaultAddon.named(addon).isPresent()) {
            Json.objectIn(configurationValues).ifPresent(values -> flatten("", values.without(AUTOSCALING), settings));
        }
        return settings;
    }

    static List<AddonSetting> asList(NavigableMap<String, JsonNode> settings) {
        return settings.entrySet().stream()
                .map(entry -> new AddonSetting(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static void flatten(String prefix, JsonNode values, Map<String, JsonNode> settings) {
        values.forEachEntry((key, value) -> {
            if (value.isObject() && !WHOLE.contains(prefix + key)) {
                flatten(prefix + key + ".", value, settings);
            } else {
                settings.put(prefix + key, value);
            }
        });
    }
}
