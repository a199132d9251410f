package dev.upshift.lab;

import dev.upshift.lab.cluster.Api;
import dev.upshift.lab.cluster.Await;
import dev.upshift.lab.cluster.Mirror;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Watches a Service's EndpointSlices, from the moment when it first has a ready endpoint. */
final class ReadyEndpoints implements AutoCloseable {
    private final List<Integer> counts = new CopyOnWriteArrayList<>();
    private final Set<String> pods = ConcurrentHashMap.newKeySet();
    private final Mirror slices;

    ReadyEndpoints(Api api, String namespace, String service) {
        String path = "/apis/discovery.k8s.io/v1/namespaces/" + namespace + "/endpointslices";
        slices = new Mirror(
                api,
                path,
                all -> note(all.stream()
                        .filter(slice -> slice.at("/metadata/ownerReferences/0/name")
                                .asString("")
                                .equals(service))
                        .flatMap(slice -> slice.path("endpoints").valueStream())
                        .filter(endpoint -> endpoint.at("/conditions/ready").asBoolean(false))
                        .map(endpoint -> endpoint.at("/targetRef/name").asString())
                        .toList()));
        Await.until("an endpoint of " + service, () -> !counts.isEmpty());
    }

    private void note(List<String> ready) {
        if (!ready.isEmpty() || !counts.isEmpty()) {
            counts.add(ready.size());
            pods.addAll(ready);
        }
    }

    /** The fewest that were ever ready at once. */
    int fewest() {
        return Collections.min(counts);
    }

    /** Every pod that has been a ready endpoint. */
    Set<String> pods() {
        return Set.copyOf(pods);
    }

    @Override
    public void close() {
        slices.close();
    }
}
