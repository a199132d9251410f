package dev.upshift.lab.cluster;

import static java.util.Objects.requireNonNull;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.aws.FargateProfile;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Taint;
import dev.upshift.store.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** As on EKS, a webhook hands the pods that a profile selects to a scheduler that gives each a node of its own. */
final class Fargate {
    private static final String SCHEDULER = "fargate-scheduler";
    private static final String PATH = "/fargate";

    private final ControlPlane controlPlane;
    private final Map<String, String> nodesByPod = new HashMap<>();
    private volatile List<FargateProfile> profiles = List.of();
    private volatile @Nullable KubeVersion kubelet;

    Fargate(ControlPlane controlPlane) {
        this.controlPlane = controlPlane;
        controlPlane.webhooks().handle(PATH, this::admit);
    }

    void run(List<FargateProfile> newProfiles, KubeVersion newKubelet) {
        kubelet = newKubelet;
        profiles = newProfiles;
    }

    JsonNode webhookConfiguration() {
        return YamlTemplates.object(
                """
                apiVersion: admissionregistration.k8s.io/v1
                kind: MutatingWebhookConfiguration
                metadata: {name: eks-fargate-mutation}
                webhooks:
                  - name: fargate.eks.amazonaws.com
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    clientConfig: {url: %s, caBundle: %s}
                    rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
                """, controlPlane.webhooks().url(PATH), controlPlane.authority().data());
    }

    private JsonNode admit(JsonNode review) {
        JsonNode request = review.path("request");
        JsonNode metadata = request.at("/object/metadata");
        ObjectNode response = YamlTemplates.object("{uid: %s, allowed: true}", request.path("uid"));
        Optional<String> profile = profiles.stream()
                .filter(candidate -> candidate.selectors().stream()
                        .anyMatch(selector ->
                                selects(selector, request.path("namespace").asString(), metadata.path("labels"))))
                .map(FargateProfile::name)
                .min(Comparator.naturalOrder());
        boolean wantsEc2 = metadata.path("annotations")
                .path(Node.COMPUTE_TYPE_LABEL)
                .asString("")
                .equals("ec2");
        if (profile.isPresent()
                && !wantsEc2
                && !metadata.at("/ownerReferences/0/kind").asString("").equals("DaemonSet")) {
            ObjectNode labels = metadata.path("labels") instanceof ObjectNode own ? own : YamlTemplates.object("{}");
            JsonNode patch = YamlTemplates.value(
                    "[{op: add, path: /spec/schedulerName, value: %s}, {op: add, path: /metadata/labels, value: %s}]",
                    SCHEDULER, labels.put(FargateProfile.POD_LABEL, profile.get()));
            response.put("patchType", "JSONPatch").put("patch", Json.MAPPER.writeValueAsBytes(patch));
        }
        return YamlTemplates.object("{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, response: %s}", response);
    }

    private static boolean selects(FargateProfile.Selector selector, String namespace, JsonNode labels) {
        return matches(selector.namespace(), namespace)
                && selector.labels().entrySet().stream()
                        .allMatch(wanted -> labels.propertyStream()
                                .anyMatch(label -> matches(wanted.getKey(), label.getKey())
                                        && matches(
                                                wanted.getValue(),
                                                label.getValue().asString())));
    }

    private static boolean matches(String wildcard, String text) {
        return text.matches(Pattern.quote(wildcard).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
    }

    void sync(List<JsonNode> pods) {
        for (JsonNode pod : pods) {
            if (pod.at("/spec/schedulerName").asString("").equals(SCHEDULER)
                    && !nodesByPod.containsKey(Mirror.uid(pod))) {
                nodesByPod.put(Mirror.uid(pod), place(pod));
            }
        }
        Set<String> gone = new HashSet<>(nodesByPod.keySet());
        pods.forEach(pod -> gone.remove(Mirror.uid(pod)));
        for (String pod : gone) {
            controlPlane.api().delete("/api/v1/nodes/" + nodesByPod.get(pod), YamlTemplates.object("{}"));
            nodesByPod.remove(pod);
        }
    }

    private String place(JsonNode pod) {
        String name = "fargate-" + Mirror.uid(pod).substring(0, 8);
        controlPlane
                .api()
                .create(NodeObjects.object(
                        new Node(
                                name,
                                requireNonNull(kubelet),
                                true,
                                false,
                                Instant.now(),
                                Map.of(Node.COMPUTE_TYPE_LABEL, "fargate"),
                                List.of(new Taint(Node.COMPUTE_TYPE_LABEL, "fargate", Taint.Effect.NO_SCHEDULE)),
                                new Resources(2000, 4L << 30, 0),
                                1,
                                "Minimal",
                                "containerd://1.7.27",
                                null),
                        controlPlane.webhooks().port()));
        JsonNode binding =
                YamlTemplates.object("{metadata: {name: %s}, target: {kind: Node, name: %s}}", Api.name(pod), name);
        controlPlane.api().send("POST", Api.podPath(pod) + "/binding", binding).require(404, 409);
        return name;
    }
}
