package dev.upshift.manifest;

import dev.upshift.model.kube.FeatureUsage;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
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

    private static final Pattern IPV4 = Pattern.compile("\\d{1,4}(\\.\\d{1,4}){3}");
    private static final Pattern IPV6 = Pattern.compile("[0-9A-Fa-f]*:[0-9A-Fa-f:.]*");
    private static final Pattern CIDR = Pattern.compile("([^/]+)(?:/(\\d{1,3}))?");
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
        Matcher cidr = CIDR.matcher(value);
        if (!cidr.matches()) {
            return false;
        }
        String address = cidr.group(1);
        if (IPV4.matcher(address).matches() && LEADING_ZERO.matcher(value).find()) {
            return true;
        }
        return cidr.group(2) != null
                && bytesOf(address)
                        .filter(bytes -> hasHostBits(bytes, Integer.parseInt(cidr.group(2))))
                        .isPresent();
    }

    private static boolean hasHostBits(byte[] address, int prefix) {
        int lowest = new BigInteger(1, address).getLowestSetBit();
        return lowest >= 0 && lowest < address.length * Byte.SIZE - prefix;
    }

    private static Optional<byte[]> bytesOf(String address) {
        if (IPV4.matcher(address).matches()) {
            ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES);
            Arrays.stream(address.split("\\.", -1)).forEach(part -> bytes.put((byte) Integer.parseInt(part)));
            return Optional.of(bytes.array());
        }
        try {
            // The brackets make it a literal, so that DNS is never asked.
            return IPV6.matcher(address).matches()
                    ? Optional.of(InetAddress.getAllByName("[" + address + "]")[0].getAddress())
                    : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
