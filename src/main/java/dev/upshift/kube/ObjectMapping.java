package dev.upshift.kube;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Amount;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.VolumeClaim;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Maps the small kinds: budgets, claims and load balancers. */
final class ObjectMapping {
    private static final List<String> ZONE_KEYS =
            List.of(Node.ZONE_LABEL, "topology.ebs.csi.aws.com/zone", "failure-domain.beta.kubernetes.io/zone");

    private ObjectMapping() {}

    static DisruptionBudget budget(JsonNode budget) {
        JsonNode spec = budget.path("spec");
        JsonNode status = budget.path("status");
        // The Eviction API allows nothing while the status is behind the spec.
        boolean current = status.path("observedGeneration").asLong(0)
                >= budget.path("metadata").path("generation").asLong(0);
        return new DisruptionBudget(
                Fields.namespace(budget),
                Fields.name(budget),
                spec.hasNonNull("selector") ? SelectorMapper.labels(spec.path("selector")) : null,
                amount(spec, "minAvailable"),
                amount(spec, "maxUnavailable"),
                Fields.text(spec, "unhealthyPodEvictionPolicy").equals("AlwaysAllow"),
                Fields.count(status, "expectedPods"),
                Fields.count(status, "currentHealthy"),
                current ? Fields.count(status, "disruptionsAllowed") : 0,
                syncFailure(budget));
    }

    private static @Nullable String syncFailure(JsonNode budget) {
        JsonNode condition = Fields.condition(budget, "DisruptionAllowed");
        return Fields.text(condition, "reason").equals("SyncFailed") ? Fields.text(condition, "message") : null;
    }

    private static @Nullable Amount amount(JsonNode spec, String field) {
        return spec.hasNonNull(field) ? Amount.parse(Fields.text(spec, field)) : null;
    }

    /** The zone or the node that a volume is tied to. */
    record Place(@Nullable String zone, @Nullable String node) {
        static final Place ANYWHERE = new Place(null, null);
    }

    static VolumeClaim claim(JsonNode claim, Map<String, Place> placesByVolume) {
        Place place = placesByVolume.getOrDefault(Fields.text(claim.path("spec"), "volumeName"), Place.ANYWHERE);
        return new VolumeClaim(
                Fields.namespace(claim),
                Fields.name(claim),
                Fields.text(claim.path("status"), "phase").equals("Bound"),
                place.zone(),
                place.node(),
                claim.at("/spec/accessModes")
                        .valueStream()
                        .anyMatch(mode -> mode.asString("").endsWith("Many")));
    }

    static Place place(JsonNode volume) {
        return new Place(
                onlyValue(volume, ZONE_KEYS).orElse(null),
                onlyValue(volume, List.of(Node.HOSTNAME_LABEL)).orElse(null));
    }

    /** Empty for a volume that several places, or all, can reach. */
    private static Optional<String> onlyValue(JsonNode volume, List<String> keys) {
        Stream<JsonNode> required = volume.at("/spec/nodeAffinity/required/nodeSelectorTerms")
                .valueStream()
                .flatMap(term -> term.path("matchExpressions").valueStream())
                .filter(expression -> keys.contains(Fields.text(expression, "key"))
                        && Fields.text(expression, "operator").equals("In"))
                .flatMap(expression -> expression.path("values").valueStream());
        Stream<JsonNode> labelled = keys.stream().map(volume.at("/metadata/labels")::path);
        List<String> values = Stream.concat(required, labelled)
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .distinct()
                .toList();
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
    }

    static Optional<LoadBalancer> serviceBalancer(JsonNode service) {
        return Fields.text(service.path("spec"), "type").equals("LoadBalancer")
                ? Optional.of(balancer("Service", service))
                : Optional.empty();
    }

    static LoadBalancer balancer(String kind, JsonNode object) {
        return new LoadBalancer(
                ObjectRef.of(kind, Fields.namespace(object), Fields.name(object)),
                object.at("/status/loadBalancer/ingress")
                        .valueStream()
                        .flatMap(entry -> Stream.of(Fields.text(entry, "hostname"), Fields.text(entry, "ip")))
                        .filter(address -> !address.isEmpty())
                        .sorted()
                        .toList());
    }
}
