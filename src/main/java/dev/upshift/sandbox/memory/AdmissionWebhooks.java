package dev.upshift.sandbox.memory;

import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Inventory;
import dev.upshift.port.PortException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Simulates the API server's response to a write that matches a webhook which fails closed and has no Ready pod. */
record AdmissionWebhooks(Store store) {
    static final String SYSTEM = "kube-system";
    static final Map<String, String> UPSHIFT_LABELS = Map.of("app.kubernetes.io/managed-by", "upshift");

    /** @param namespace null for an object that has none */
    void admit(Interception.Write write, @Nullable String namespace, Map<String, String> labels) {
        for (Inventory.Webhook webhook : store.inventory.webhooks()) {
            Interception asked = webhook.intercepts();
            if (asked != null
                    && asked.writes().contains(write)
                    && coversNamespace(asked, namespace)
                    && Matching.selects(asked.objects(), labels)
                    && !store.openWebhooks.contains(webhook.name())
                    && !answers(webhook)) {
                // The real answer is a 500.
                throw new PortException(
                        PortException.Kind.UNAVAILABLE,
                        "Internal error occurred: failed calling webhook \"" + webhook.name()
                                + "\": no endpoints available.",
                        "Try again.");
            }
        }
    }

    private static boolean coversNamespace(Interception asked, @Nullable String namespace) {
        if (namespace == null) {
            return true;
        }
        return namespace.equals(SYSTEM)
                ? asked.kubeSystem()
                : Matching.selects(asked.namespaces(), Map.of("kubernetes.io/metadata.name", namespace));
    }

    private boolean answers(Inventory.Webhook webhook) {
        return store.pods.in(webhook.namespace()).stream()
                .map(StoredPod::pod)
                .anyMatch(pod -> pod.isServing() && Matching.selects(webhook.pods(), pod.labels()));
    }
}
