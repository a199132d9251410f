package dev.upshift.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.upshift.store.Json;
import java.io.IOException;
import tools.jackson.databind.JsonNode;

/**
 * A webhook that fails closed on new Secrets, and answers only while one of a Deployment's pods is Ready. Its Service is
 * an ExternalName for the loopback address, so the API server dials this server and never a cluster IP.
 */
public final class PolicyEngine implements AutoCloseable {
    public static final String WEBHOOK = "secrets.policy.example";
    private static final String CONFIGURATION =
            "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/policy";

    private final Api api;
    private final String namespace;
    private final String app;
    private final HttpsServer server;

    /** @param app the label of the pods that stand for the engine */
    public PolicyEngine(ControlPlane controlPlane, String namespace, String app) {
        this.api = controlPlane.api();
        this.namespace = namespace;
        this.app = app;
        server = controlPlane.authority().server("policy." + namespace + ".svc");
        server.createContext("/", this::answer);
        server.start();
        api.create(YamlTemplates.object("""
                apiVersion: v1
                kind: Service
                metadata: {name: policy, namespace: %s}
                spec: {type: ExternalName, externalName: 127.0.0.1, selector: {app: %s}}
                """, namespace, app));
        api.create(YamlTemplates.object(
                """
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingWebhookConfiguration
                metadata: {name: policy}
                webhooks:
                  - name: %s
                    admissionReviewVersions: [v1]
                    sideEffects: None
                    failurePolicy: Fail
                    clientConfig: {service: {namespace: %s, name: policy, port: %s}, caBundle: %s}
                    rules: [{operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]
                """,
                WEBHOOK,
                namespace,
                server.getAddress().getPort(),
                controlPlane.authority().data()));
    }

    public boolean failsClosed() {
        return api.find(CONFIGURATION)
                .orElseThrow()
                .at("/webhooks/0/failurePolicy")
                .asString()
                .equals("Fail");
    }

    /** Whether the API server would take a new Secret now. */
    public boolean admitsSecrets() {
        JsonNode secret = YamlTemplates.object("{apiVersion: v1, kind: Secret, metadata: {name: trial}}");
        try {
            api.send("POST", "/api/v1/namespaces/kube-system/secrets?dryRun=All", secret)
                    .require();
            return true;
        } catch (Api.Away e) {
            if (String.valueOf(e.getMessage()).contains("failed calling webhook")) {
                return false;
            }
            throw e;
        }
    }

    /** As a user would, who takes the webhook's policy into their own hands. */
    public void setFailurePolicy(String policy) {
        api.patch(CONFIGURATION, YamlTemplates.object("{webhooks: [{name: %s, failurePolicy: %s}]}", WEBHOOK, policy));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode review = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            if (!hasReadyPod()) {
                exchange.sendResponseHeaders(503, -1);
                return;
            }
            byte[] body = YamlTemplates.object(
                            "{apiVersion: admission.k8s.io/v1, kind: AdmissionReview, response: {uid: %s, allowed: true}}",
                            review.at("/request/uid"))
                    .toString()
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private boolean hasReadyPod() {
        return api.list("/api/v1/namespaces/" + namespace + "/pods?labelSelector=app%3D" + app).stream()
                .flatMap(pod -> pod.at("/status/conditions").valueStream())
                .anyMatch(condition -> condition.path("type").asString().equals("Ready")
                        && condition.path("status").asString().equals("True"));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
