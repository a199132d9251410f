package dev.upshift.bench;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.Digests;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.store.Json;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Fills an API server with Deployments of ten running pods of a realistic weight: two containers, and the managed fields of two writers. */
final class Load {
    private static final int NAMESPACES = 50;
    private static final String SINCE = "2026-01-01T00:00:00Z";
    private static final String CONTAINER = """
            {"name": "%1$s", "image": "registry.example.com/%1$s:1.0.0", "env": [%3$s],
             "ports": [{"name": "p%2$d", "containerPort": 80%2$02d}],
             "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}, "limits": {"memory": "512Mi"}},
             "readinessProbe": {"httpGet": {"path": "/healthz", "port": 8080}},
             "livenessProbe": {"httpGet": {"path": "/healthz", "port": 8080}},
             "volumeMounts": [{"name": "config", "mountPath": "/etc/app"}]}""";
    private static final String POD = """
            {"metadata": {"name": "%1$s-%2$s-%3$d", "generateName": "%1$s-%2$s-",
              "annotations": {"checksum/config": "%4$s", "prometheus.io/scrape": "true"},
              "labels": {"app.kubernetes.io/name": "%1$s", "app.kubernetes.io/instance": "%1$s",
                "app.kubernetes.io/managed-by": "Helm", "team": "%5$s", "pod-template-hash": "%2$s"},
              "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "%1$s-%2$s",
                "uid": "%2$s", "controller": true, "blockOwnerDeletion": true}]},
             "spec": {"nodeName": "%6$s", "containers": [%7$s, %8$s],
              "volumes": [{"name": "config", "configMap": {"name": "%1$s"}}],
              "topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone",
                "whenUnsatisfiable": "ScheduleAnyway",
                "labelSelector": {"matchLabels": {"app.kubernetes.io/name": "%1$s"}}}]}}""";

    private final Api api;
    private final int nodes;
    private int pods;

    Load(Api api, int nodes) {
        this.api = api;
        this.nodes = nodes;
        IntStream.range(0, nodes).forEach(index -> api.create(node(index)));
        for (int team = 0; team < NAMESPACES; team++) {
            api.create(YamlTemplates.object("{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", "team-" + team));
            api.create(YamlTemplates.object(
                    "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: default}}",
                    "team-" + team));
        }
    }

    void upTo(int count) {
        IntStream.range(pods, count).parallel().forEach(this::addPod);
        pods = count;
    }

    private static JsonNode node(int index) {
        ObjectNode node = YamlTemplates.object(
                """
                {apiVersion: v1, kind: Node, spec: {providerID: %s},
                 metadata: {name: %s, labels: {eks.amazonaws.com/nodegroup: %s, topology.kubernetes.io/zone: %s,
                                               node.kubernetes.io/instance-type: m5.large}},
                 status: {allocatable: {cpu: '16', memory: 64Gi, pods: '110'},
                          conditions: [{type: Ready, status: 'True'}],
                          nodeInfo: {kubeletVersion: v1.34.3, containerRuntimeVersion: 'containerd://2.1.4'}}}""", "aws:///zone/i-" + index, "node-" + index, "ng-" + index % 4, ClusterSpec.zone(index % 3));
        IntStream.range(0, 30)
                .forEach(image -> node.withArray("/status/images")
                        .addObject()
                        .put("sizeBytes", 100_000_000)
                        .putArray("names")
                        .add("registry.example.com/app@sha256:" + Digests.sha256("image " + image)));
        return node;
    }

    private void addPod(int index) {
        String app = "app-" + index / 10;
        String team = "team-" + index / 10 % NAMESPACES;
        String hash = Digests.sha256(app);
        JsonNode pod = Json.MAPPER.readTree(POD.formatted(
                app,
                hash.substring(0, 10),
                index,
                hash,
                team,
                "node-" + index % nodes,
                container(app, 12),
                container("proxy", 4)));
        if (index % 10 == 0) {
            addDeployment(team, app, pod);
        }
        String path = "/api/v1/namespaces/" + team + "/pods";
        api.send("POST", path + "?fieldManager=kube-controller-manager", pod).require();

        ObjectNode patch = Json.MAPPER.createObjectNode();
        String address = "10.1." + index / 250 + "." + (index % 250 + 1);
        ObjectNode status = patch.putObject("status")
                .put("phase", "Running")
                .put("podIP", address)
                .put("startTime", SINCE);
        Stream.of("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
                .forEach(type -> status.withArray("conditions")
                        .addObject()
                        .put("type", type)
                        .put("status", "True")
                        .put("lastTransitionTime", SINCE));
        Stream.of(app, "proxy")
                .forEach(name -> status.withArray("containerStatuses")
                        .addObject()
                        .put("name", name)
                        .put("image", "registry.example.com/" + name + ":1.0.0")
                        .put("imageID", "registry.example.com/app@sha256:" + Digests.sha256(name))
                        .put("containerID", "containerd://" + Digests.sha256(name + index))
                        .put("ready", true)
                        .put("started", true)
                        .put("restartCount", 0)
                        .withObject("/state/running")
                        .put("startedAt", SINCE));
        api.send("PATCH", path + "/" + pod.at("/metadata/name").asString() + "/status?fieldManager=kubelet", patch)
                .require();
    }

    private void addDeployment(String team, String app, JsonNode pod) {
        ObjectNode deployment = YamlTemplates.object(
                "{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s}, spec: {replicas: 10, selector: {matchLabels: {app.kubernetes.io/name: %s}}}}",
                app, app);
        ObjectNode template = deployment.withObject("/spec/template");
        template.withObject("/metadata").set("labels", pod.at("/metadata/labels"));
        template.set("spec", ((ObjectNode) pod.get("spec")).deepCopy().without("nodeName"));
        String path = "/apis/apps/v1/namespaces/" + team + "/deployments";
        api.send("POST", path + "?fieldManager=helm", deployment).require();
        api.send(
                        "PATCH",
                        path + "/" + app + "/status?fieldManager=kube-controller-manager",
                        YamlTemplates.object(
                                "{status: {observedGeneration: 1, replicas: 10, updatedReplicas: 10, readyReplicas: 10, availableReplicas: 10}}"))
                .require();
    }

    private static String container(String name, int settings) {
        return CONTAINER.formatted(
                name,
                settings,
                IntStream.range(0, settings)
                        .mapToObj(setting -> "{\"name\": \"SETTING_%d\", \"value\": \"%.20s\"}"
                                .formatted(setting, Digests.sha256(name + setting)))
                        .collect(Collectors.joining(", ")));
    }
}
