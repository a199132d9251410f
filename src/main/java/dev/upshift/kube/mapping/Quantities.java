package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.kube.Resources;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Maps resource lists, and adds up a pod's requests as the scheduler does. */
final class Quantities {
    private static final List<String> GPUS =
            List.of("nvidia.com/gpu", "amd.com/gpu", "aws.amazon.com/neuron", "aws.amazon.com/neurondevice");

    private static final List<String> BASIC = List.of("cpu", "memory", "pods");

    private Quantities() {}

    static Resources resources(JsonNode list) {
        // Neuron devices are advertised under two names, and no node has accelerators of two makes.
        long gpus = GPUS.stream().mapToLong(name -> amount(list, name, 0)).max().orElse(0);
        Map<String, Long> others = new HashMap<>();
        for (String name : list.propertyNames()) {
            if (!GPUS.contains(name) && !BASIC.contains(name)) {
                others.put(name, amount(list, name, 0));
            }
        }
        return new Resources(amount(list, "cpu", 3), amount(list, "memory", 0), (int) gpus, Map.copyOf(others));
    }

    static int pods(JsonNode list) {
        return (int) amount(list, "pods", 0);
    }

    static Resources effectiveRequests(JsonNode podSpec) {
        Resources sidecars = Resources.NONE;
        Resources starting = Resources.NONE;
        for (JsonNode container : podSpec.path("initContainers")) {
            Resources withSidecars = sum(sidecars, requests(container));
            starting = max(starting, withSidecars);
            if (KubeFields.text(container, "restartPolicy").equals("Always")) {
                sidecars = withSidecars;
            }
        }
        Resources running = podSpec.path("containers")
                .valueStream()
                .map(Quantities::requests)
                .reduce(sidecars, Quantities::sum);
        Resources wholePod = resources(podSpec.path("resources").path("requests"));
        return sum(max(max(starting, running), wholePod), resources(podSpec.path("overhead")));
    }

    /** A limit without a request is the request too. Pods have that filled in; templates do not. */
    private static Resources requests(JsonNode container) {
        ObjectNode requests = KubeFields.object();
        for (String section : List.of("limits", "requests")) {
            if (container.path("resources").path(section) instanceof ObjectNode amounts) {
                requests.setAll(amounts);
            }
        }
        return resources(requests);
    }

    private static long amount(JsonNode list, String name, int decimals) {
        String text = KubeFields.text(list, name);
        BigDecimal amount = text.isEmpty() ? BigDecimal.ZERO : new Quantity(text).getNumericalAmount();
        return amount.movePointRight(decimals).setScale(0, RoundingMode.CEILING).longValue();
    }

    private static Resources sum(Resources a, Resources b) {
        return combine(a, b, Long::sum);
    }

    private static Resources max(Resources a, Resources b) {
        return combine(a, b, Math::max);
    }

    private static Resources combine(Resources a, Resources b, LongBinaryOperator both) {
        Map<String, Long> others = new HashMap<>(a.others());
        b.others().forEach((name, amount) -> others.merge(name, amount, both::applyAsLong));
        return new Resources(
                both.applyAsLong(a.cpuMillis(), b.cpuMillis()),
                both.applyAsLong(a.memoryBytes(), b.memoryBytes()),
                (int) both.applyAsLong(a.gpus(), b.gpus()),
                Map.copyOf(others));
    }
}
