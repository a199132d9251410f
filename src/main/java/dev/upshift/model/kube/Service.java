package dev.upshift.model.kube;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import java.util.List;
import java.util.Map;

/**
 * A Service that selects pods.
 *
 * @param targetGroups ARNs of the target groups in which the load balancer controller registers its pods' addresses
 */
public record Service(String namespace, String name, Map<String, String> selector, List<String> targetGroups) {
    public boolean selects(Pod pod) {
        return namespace.equals(pod.namespace()) && pod.labels().entrySet().containsAll(selector.entrySet());
    }

    public ObjectRef ref() {
        return ObjectKind.SERVICE.named(namespace, name);
    }
}
