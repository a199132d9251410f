package dev.upshift.kube;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Workload;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Lists an add-on's settings under the paths of its configuration values. Absent and empty values are not listed. */
final class AddonSettings {
    private static final List<String> SCHEDULING_FIELDS =
            List.of("tolerations", "nodeSelector", "affinity", "topologySpreadConstraints");
    private static final Map<String, String> VPC_CNI_KEYS = Map.of(
            "enable-network-policy-controller", "enableNetworkPolicy",
            "enable-windows-ipam", "enableWindowsIpam",
            "enable-windows-prefix-delegation", "enableWindowsPrefixDelegation",
            "warm-prefix-target", "warmWindowsPrefixTarget",
            "warm-ip-target", "warmWindowsIPTarget",
            "minimum-ip-target", "minimumWindowsIPTarget",
            "branch-eni-cooldown", "branchENICooldown");

    private final SortedMap<String, JsonNode> settings = new TreeMap<>();

    private AddonSettings() {}

    static List<AddonSetting> of(AddonObjects objects) {
        AddonSettings found = new AddonSettings();
        found.addWorkload(objects);
        objects.configuration()
                .properties()
                .forEach(entry -> found.addConfiguration(objects.addon(), entry.getKey(), entry.getValue()));
        return found.settings.entrySet().stream()
                .map(setting -> new AddonSetting(setting.getKey(), setting.getValue()))
                .toList();
    }

    private void addWorkload(AddonObjects objects) {
        JsonNode pod = objects.podSpec();
        JsonNode main = objects.mainContainer();
        add("replicaCount", objects.workload().at("/spec/replicas"));
        add("resources", main.path("resources"));
        add("envFrom", main.path("envFrom"));
        addEnvironment("env.", main);
        SCHEDULING_FIELDS.forEach(field -> add(field, pod.path(field)));

        // kube-proxy has its flags in the command.
        ArrayNode args = KubeFields.MAPPER.createArrayNode();
        main.path("command").forEach(args::add);
        main.path("args").forEach(args::add);
        add("args", args);

        if (objects.workload().at("/spec/template/metadata/annotations") instanceof ObjectNode annotations) {
            add(
                    "podAnnotations",
                    annotations.deepCopy().remove(List.of(KubeAdapter.RESTARTED_AT, Workload.RESTART_MARK)));
        }
        pod.path("initContainers").forEach(container -> addEnvironment("init.env.", container));
        addNames("containers.", pod.path("initContainers"));
        addNames("containers.", pod.path("containers"));
        addNames("volumes.", pod.path("volumes"));
    }

    private void addEnvironment(String prefix, JsonNode container) {
        for (JsonNode variable : container.path("env")) {
            add(
                    prefix + KubeFields.text(variable, "name"),
                    variable.path(variable.has("valueFrom") ? "valueFrom" : "value"));
        }
    }

    private void addNames(String prefix, JsonNode array) {
        array.forEach(element -> add(prefix + KubeFields.text(element, "name"), BooleanNode.TRUE));
    }

    /** A key that has no place in the configuration values is listed all the same, so that its loss is noticed. */
    private void addConfiguration(DefaultAddon addon, String key, JsonNode value) {
        String text = value.asString("");
        if (addon == DefaultAddon.COREDNS && key.equals("Corefile")) {
            add("corefile", value);
        } else if (addon == DefaultAddon.KUBE_PROXY && key.equals("config")) {
            addKubeProxyConfiguration(text);
        } else if (addon == DefaultAddon.VPC_CNI && VPC_CNI_KEYS.containsKey(key)) {
            add(VPC_CNI_KEYS.get(key), text.matches("\\d{1,9}") ? IntNode.valueOf(Integer.parseInt(text)) : value);
        } else {
            add("configMap." + key, value);
        }
    }

    private void addKubeProxyConfiguration(String yaml) {
        Json.objectIn(yaml)
                .ifPresentOrElse(
                        configuration -> addFlattened("", configuration.remove(List.of("apiVersion", "kind"))),
                        () -> add("configMap.config", StringNode.valueOf(yaml)));
    }

    private void addFlattened(String prefix, JsonNode object) {
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            if (field.getValue().isObject()) {
                addFlattened(prefix + field.getKey() + ".", field.getValue());
            } else {
                add(prefix + field.getKey(), field.getValue());
            }
        }
    }

    private void add(String path, JsonNode value) {
        boolean empty = value.isMissingNode()
                || value.isNull()
                || (value.isContainer() && value.isEmpty())
                || (value.isString() && value.asString().isEmpty());
        if (!empty) {
            settings.put(path, value);
        }
    }
}
