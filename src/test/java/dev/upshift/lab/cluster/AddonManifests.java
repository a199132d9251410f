package dev.upshift.lab.cluster;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Image;
import dev.upshift.sandbox.fleet.AddonWorkload;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The workload, ConfigMap and service account of an add-on, laid out as EKS lays them out. */
record AddonManifests(ObjectNode workload, ObjectNode configMap, ObjectNode account) {
    private static final String ROLE = "eks.amazonaws.com/role-arn";
    private static final String POD = "/spec/template/spec";
    private static final String MAIN = POD + "/containers/0";
    private static final String INIT = POD + "/initContainers/0";
    private static final String KUBE_PROXY_MODE = "mode: ";

    /** Where in the workload a setting is. */
    private static final Map<String, String> PLACES = Map.of(
            "replicaCount",
            "/spec/replicas",
            "resources",
            MAIN + "/resources",
            "tolerations",
            POD + "/tolerations",
            "nodeSelector",
            POD + "/nodeSelector",
            "affinity",
            POD + "/affinity",
            "podAnnotations",
            "/spec/template/metadata/annotations");

    static AddonManifests of(AddonWorkload addon) {
        AddonManifests manifests = withoutSettings(addon);
        addon.settings().forEach(setting -> manifests.set(setting.path(), setting.value()));
        return manifests;
    }

    private static AddonManifests withoutSettings(AddonWorkload addon) {
        ObjectRef ref = addon.workload();
        ObjectNode workload = UserObjects.ownedWorkload(ref, addon.owner())
                .set(
                        "spec",
                        YamlTemplates.object(
                                """
                selector: {matchLabels: {k8s-app: %1$s}}
                template:
                  metadata: {labels: {k8s-app: %1$s}}
                  spec: {serviceAccountName: %2$s, containers: [{name: %2$s, image: %3$s}]}
                """,
                                DefaultAddon.COREDNS.is(addon.name()) ? "kube-dns" : ref.name(),
                                ref.name(),
                                addon.image()));
        if (ref.kind().equals("Deployment")) {
            workload.withObject("/spec").put("replicas", 2);
        } else {
            workload.withObject("/spec/updateStrategy/rollingUpdate").put("maxUnavailable", "50%");
            workload.withObject(POD)
                    .setAll(YamlTemplates.object(
                            """
                    tolerations: [{operator: Exists}]
                    affinity:
                      nodeAffinity:
                        requiredDuringSchedulingIgnoredDuringExecution:
                          nodeSelectorTerms:
                            - matchExpressions:
                                - {key: kubernetes.io/os, operator: In, values: [linux]}
                                - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                                - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: %s}
                    """,
                            DefaultAddon.VPC_CNI.is(addon.name())
                                    ? List.of("fargate", "hybrid", "auto")
                                    : List.of("fargate", "auto")));
        }
        ObjectNode account = UserObjects.object("v1", ObjectRef.of("ServiceAccount", ref.namespace(), ref.name()));
        if (addon.roleArn() != null) {
            account.withObject("/metadata/annotations").put(ROLE, addon.roleArn());
        }
        String configMap = DefaultAddon.KUBE_PROXY.is(addon.name()) ? "kube-proxy-config" : ref.name();
        return new AddonManifests(
                workload, UserObjects.object("v1", ObjectRef.of("ConfigMap", ref.namespace(), configMap)), account);
    }

    private void set(String path, JsonNode value) {
        if (PLACES.containsKey(path)) {
            String place = PLACES.get(path);
            int slash = place.lastIndexOf('/');
            workload.withObject(place.substring(0, slash)).set(place.substring(slash + 1), value);
        } else if (path.startsWith("env.")) {
            addVariable(MAIN, path, value);
        } else if (path.startsWith("init.env.")) {
            workload.withObject(INIT).put("name", "aws-vpc-cni-init").set("image", workload.at(MAIN + "/image"));
            addVariable(INIT, path, value);
        } else if (path.equals("corefile")) {
            configMap.withObject("/data").set("Corefile", value);
        } else if (path.equals("mode")) {
            configMap.withObject("/data").put("config", KUBE_PROXY_MODE + value.asString());
        } else {
            throw new IllegalArgumentException("The lab has no place for the add-on setting " + path);
        }
    }

    private void addVariable(String container, String path, JsonNode value) {
        workload.withArray(container + "/env")
                .addObject()
                .put("name", path.substring(path.lastIndexOf('.') + 1))
                .set(value.isObject() ? "valueFrom" : "value", value);
    }

    List<JsonNode> all() {
        return List.of(account, configMap, workload);
    }

    /** The installed add-on with whatever has been edited since. */
    static AddonWorkload read(Api api, AddonWorkload installed) {
        AddonManifests bare = withoutSettings(installed);
        Function<JsonNode, ObjectNode> stored =
                object -> (ObjectNode) api.find(Api.pathOf(object)).orElseThrow();
        AddonManifests live = new AddonManifests(
                stored.apply(bare.workload), stored.apply(bare.configMap), stored.apply(bare.account));
        Map<String, JsonNode> unset = bare.settings();
        return new AddonWorkload(
                installed.name(),
                installed.workload(),
                new Image(live.workload.at(MAIN + "/image").asString()),
                installed.owner(),
                live.account.at("/metadata/annotations").path(ROLE).asString(null),
                live.settings().entrySet().stream()
                        .filter(each -> installed.setting(each.getKey()).isPresent()
                                || !each.getValue().equals(unset.get(each.getKey())))
                        .map(each -> new AddonSetting(each.getKey(), each.getValue()))
                        .toList());
    }

    private SortedMap<String, JsonNode> settings() {
        SortedMap<String, JsonNode> settings = new TreeMap<>();
        PLACES.forEach((path, place) -> settings.put(path, workload.at(place)));
        Map.of("env.", MAIN, "init.env.", INIT)
                .forEach((prefix, container) -> workload.at(container + "/env")
                        .forEach(variable -> settings.put(
                                prefix + variable.path("name").asString(),
                                variable.path(variable.has("valueFrom") ? "valueFrom" : "value"))));
        settings.put("corefile", configMap.at("/data/Corefile"));
        settings.put(
                "mode",
                YamlTemplates.value(configMap.at("/data/config").asString("{}")).path("mode"));
        settings.values().removeIf(value -> value.isMissingNode() || (value.isContainer() && value.isEmpty()));
        return settings;
    }
}
