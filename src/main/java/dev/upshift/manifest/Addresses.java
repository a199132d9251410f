package dev.upshift.manifest;

import dev.upshift.model.IpRange;
import dev.upshift.model.kube.FeatureUsage;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The IP addresses and CIDRs that Kubernetes once accepted although programs read them differently. */
final class Addresses {
    /** Each is a path from the object or from its pod, in which any step may be a list. */
    private static final Map<String, List<String>> BY_KIND = Map.of(
            "NetworkPolicy",
            List.of(
                    "spec.ingress.from.ipBlock.cidr",
                    "spec.ingress.from.ipBlock.except",
                    "spec.egress.to.ipBlock.cidr",
                    "spec.egress.to.ipBlock.except"),
            "Service",
            List.of("spec.clusterIP", "spec.clusterIPs", "spec.externalIPs", "spec.loadBalancerSourceRanges"),
            "Endpoints",
            List.of("subsets.addresses.ip", "subsets.notReadyAddresses.ip"),
            "EndpointSlice",
            List.of("endpoints.addresses"));

    private static final List<String> IN_PODS = List.of("spec.hostAliases.ip", "spec.dnsConfig.nameservers");

    private static final Pattern IPV4 = Pattern.compile("\\d{1,4}(\\.\\d{1,4}){3}(/\\d{1,3})?");
    private static final Pattern LEADING_ZERO = Pattern.compile("(^|[./])0\\d");

    private Addresses() {}

    static void inspect(InspectedObject subject) {
        if (subject.isBuiltIn()) {
            BY_KIND.getOrDefault(subject.ref().kind(), List.of())
                    .forEach(path -> walk(subject, subject.tree(), List.of(path.split("\\.", -1))));
            IN_PODS.forEach(path -> walk(subject, subject.pod(), List.of(path.split("\\.", -1))));
        }
    }

    private static void walk(InspectedObject subject, JsonNode parent, List<String> path) {
        JsonNode next = parent.path(path.get(0));
        for (JsonNode child : next.isArray() ? next : List.of(next)) {
            if (path.size() > 1 && child.isObject()) {
                walk(subject, child, path.subList(1, path.size()));
            } else if (path.size() == 1
                    && child.isString()
                    && isMalformed(child.asString().strip())) {
                subject.has(
                        FeatureUsage.Kind.MALFORMED_ADDRESS,
                        parent,
                        path.get(0),
                        child.asString().strip());
            }
        }
    }

    /** Values that are not addresses at all, such as {@code None} or a host name, are ignored. */
    static boolean isMalformed(String value) {
        return (IPV4.matcher(value).matches() && LEADING_ZERO.matcher(value).find())
                || IpRange.tryParse(value).filter(IpRange::hasHostBitsSet).isPresent();
    }
}
