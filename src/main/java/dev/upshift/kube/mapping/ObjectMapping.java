package dev.upshift.kube.mapping;

import dev.upshift.kube.client.KubeFields;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.kube.DisruptionBudget;
import dev.upshift.model.kube.IntOrPercent;
import dev.upshift.model.kube.LoadBalancer;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.VolumeClaim;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Maps PodDisruptionBudgets, PersistentVolumeClaims and load balancers. */
public final class ObjectMapping {
    private static final List<String> ZONE_KEYS =
            List.of(Node.ZONE_LABEL, "topology.ebs.csi.aws.com/zone", "failure-domain.beta.kubernetes.io/zone");

    private ObjectMapping() {}

    public static DisruptionBudget budget(JsonNode budget) {
        JsonNode spec = budget.path("spec");
        JsonNode status = budget.path("status");
        // The Eviction API allows nothing while the status is behind the spec.
        boolean current = status.path("observedGeneration").asLong(0)
                >= budget.path("metadata").path("generation").asLong(0);
        return new DisruptionBudget(
                KubeFields.namespace(budget),
                KubeFields.name(budget),
                spec.hasNonNull("selector") ? SelectorMapper.labels(spec.path("selector")) : null,
                amount(spec, "minAvailable"),
                amount(spec, "maxUnavailable"),
                KubeFields.text(spec, "unhealthyPodEvictionPolicy").equals("AlwaysAllow"),
                KubeFields.count(status, "expectedPods"),
                KubeFields.count(status, "currentHealthy"),
                current ? KubeFields.count(status, "disruptionsAllowed") : 0,
                syncFailure(budget));
    }

    private static @Nullable String syncFailure(JsonNode budget) {
        JsonNode condition = KubeFields.condition(budget, "DisruptionAllowed");
        return KubeFields.text(condition, "reason").equals("SyncFailed") ? KubeFields.text(condition, "message") : null;
    }

    private static @Nullable IntOrPercent amount(JsonNode spec, String field) {
        return spec.hasNonNull(field) ? IntOrPercent.parse(KubeFields.text(spec, field)) : null;
    }

    /** The zone or the node that a volume is tied to. */
    public record Place(@Nullable String zone, @Nullable String node) {
        static final Place ANYWHERE = new Place(null, null);
    }

    public static VolumeClaim claim(JsonNode claim, Map<String, Place> placesByVolume) {
        Place place = placesByVolume.getOrDefault(KubeFields.text(claim.path("spec"), "volumeName"), Place.ANYWHERE);
        boolean bound = KubeFields.text(claim.path("status"), "phase").equals("Bound");
        boolean shared = claim.at("/spec/accessModes")
                .valueStream()
                .anyMatch(mode -> mode.asString("").endsWith("Many"));
        return new VolumeClaim(
                KubeFields.namespace(claim), KubeFields.name(claim), bound, place.zone(), place.node(), shared);
    }

    public static Place place(JsonNode volume) {
        return new Place(
                onlyValue(volume, ZONE_KEYS).orElse(null),
                onlyValue(volume, List.of(Node.HOSTNAME_LABEL)).orElse(null));
    }

    /** Empty for a volume that several places, or all, can reach. */
    private static Optional<String> onlyValue(JsonNode volume, List<String> keys) {
        Stream<JsonNode> required = volume.at("/spec/nodeAffinity/required/nodeSelectorTerms")
                .valueStream()
                .flatMap(term -> term.path("matchExpressions").valueStream())
                .filter(expression -> keys.contains(KubeFields.text(expression, "key"))
                        && KubeFields.text(expression, "operator").equals("In"))
                .flatMap(expression -> expression.path("values").valueStream());
        Stream<JsonNode> labelled = keys.stream().map(volume.at("/metadata/labels")::path);
        List<String> values = Stream.concat(required, labelled)
                .filter(JsonNode::isString)
                .map(JsonNode::asString)
                .distinct()
                .toList();
        return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
    }

    public static Optional<LoadBalancer> serviceBalancer(JsonNode service) {
        return KubeFields.text(service.path("spec"), "type").equals("LoadBalancer")
                ? Optional.of(balancer(ObjectKind.SERVICE, service))
                : Optional.empty();
    }

    public static LoadBalancer balancer(ObjectKind kind, JsonNode object) {
        return new LoadBalancer(
                kind.named(KubeFields.namespace(object), KubeFields.name(object)),
                object.at("/status/loadBalancer/ingress")
                        .valueStream()
                        .flatMap(entry -> Stream.of(KubeFields.text(entry, "hostname"), KubeFields.text(entry, "ip")))
                        .filter(address -> !address.isEmpty())
                        .sorted()
                        .toList());
    }
}
