package dev.upshift.lab.cluster;

import static java.util.stream.Collectors.toMap;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Taint;
import io.fabric8.kubernetes.api.model.Quantity;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the model's nodes into Node objects, and back. */
final class NodeObjects {
    private static final String PROVIDER = "aws:///zone/";

    private NodeObjects() {}

    /** @param kubeletPort where the API server is to ask for logs */
    static JsonNode object(Node node, int kubeletPort) {
        Map<String, String> labels = new TreeMap<>(Map.of(
                "kubernetes.io/os", "linux", "kubernetes.io/arch", "amd64", "kubernetes.io/hostname", node.name()));
        labels.putAll(node.labels());
        List<ObjectNode> taints = node.taints().stream()
                .map(taint -> YamlTemplates.object(
                        "{key: %s, value: %s, effect: %s}",
                        taint.key(), taint.value(), PodObjects.camelCase(taint.effect())))
                .toList();
        return YamlTemplates.object(
                """
                apiVersion: v1
                kind: Node
                metadata: {name: %s, labels: %s}
                spec: {unschedulable: %s, taints: %s, providerID: %s}
                status:
                  capacity: %s
                  addresses: [{type: InternalIP, address: 127.0.0.1}]
                  daemonEndpoints: {kubeletEndpoint: {Port: %s}}
                  conditions: [{type: Ready, status: "True"}]
                  nodeInfo: {kubeletVersion: %s, osImage: %s, containerRuntimeVersion: %s}
                """,
                node.name(),
                labels,
                node.cordoned(),
                taints,
                node.instanceId() == null ? "" : PROVIDER + node.instanceId(),
                PodObjects.quantities(node.allocatable()).put("pods", node.maxPods()),
                kubeletPort,
                "v" + node.kubelet() + ".0-eks-0000000",
                node.osImage(),
                node.containerRuntime());
    }

    static Node node(JsonNode object) {
        JsonNode info = object.at("/status/nodeInfo");
        JsonNode allocatable = object.at("/status/allocatable");
        return new Node(
                Api.name(object),
                KubeVersion.parse(info.path("kubeletVersion").asString()),
                object.at("/status/conditions/0/status").asString("").equals("True"),
                object.at("/spec/unschedulable").asBoolean(false),
                Instant.parse(object.at("/metadata/creationTimestamp").asString()),
                object.at("/metadata/labels")
                        .propertyStream()
                        .collect(toMap(
                                Map.Entry::getKey, label -> label.getValue().asString())),
                object.at("/spec/taints").valueStream().map(NodeObjects::taint).toList(),
                new Resources(amount(allocatable, "cpu", 3), amount(allocatable, "memory", 0), (int)
                        amount(allocatable, PodObjects.GPU, 0)),
                (int) amount(allocatable, "pods", 0),
                info.path("osImage").asString(),
                info.path("containerRuntimeVersion").asString(),
                object.at("/spec/providerID")
                        .asStringOpt()
                        .map(id -> id.replace(PROVIDER, ""))
                        .orElse(null));
    }

    private static Taint taint(JsonNode taint) {
        Taint.Effect effect = Arrays.stream(Taint.Effect.values())
                .filter(known ->
                        PodObjects.camelCase(known).equals(taint.path("effect").asString()))
                .findFirst()
                .orElseThrow();
        return new Taint(taint.path("key").asString(), taint.path("value").asString(""), effect);
    }

    private static long amount(JsonNode list, String name, int decimals) {
        return new Quantity(list.path(name).asString("0"))
                .getNumericalAmount()
                .movePointRight(decimals)
                .longValue();
    }
}
