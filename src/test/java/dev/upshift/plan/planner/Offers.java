package dev.upshift.plan.planner;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.store.Json;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Add-on builds for 1.27 to 1.37, shaped like EKS's own. */
public final class Offers {
    static final int OLDEST = 27;
    static final int NEWEST = 37;

    private Offers() {}

    public static KubeVersion minor(int minor) {
        return new KubeVersion(1, minor);
    }

    /** Fits the minors from {@code first} to {@code last}. */
    public static AddonVersion build(String addon, String version, int first, int last, int... defaultFor) {
        return new AddonVersion(
                addon,
                Version.parse(version),
                minor(first - 1).upgradesTo(minor(last)),
                Arrays.stream(defaultFor).mapToObj(Offers::minor).toList(),
                false);
    }

    /** One default build a minor, which fits its own and the next three. */
    static List<AddonVersion> kubeProxy() {
        return IntStream.rangeClosed(OLDEST, NEWEST)
                .mapToObj(minor -> build("kube-proxy", kubeProxy(minor), minor, minor + 3, minor))
                .toList();
    }

    public static String kubeProxy(int minor) {
        return "v1." + minor + ".0-eksbuild.2";
    }

    /** No build spans the hop to 1.35. */
    static List<AddonVersion> coreDns() {
        return List.of(
                build("coredns", "v1.11.4-eksbuild.2", 27, 33, 27, 28, 29, 30, 31, 32),
                build("coredns", "v1.11.4-eksbuild.14", 27, 33),
                build("coredns", "v1.12.1-eksbuild.2", 33, 34, 33),
                build("coredns", "v1.12.3-eksbuild.1", 33, 34, 34),
                build("coredns", "v1.13.1-eksbuild.1", 35, 37, 35, 36, 37));
    }

    static List<AddonVersion> vpcCni() {
        return List.of(
                build("vpc-cni", "v1.17.1-eksbuild.1", 27, 32),
                build("vpc-cni", "v1.18.0-eksbuild.1", 27, 32),
                build("vpc-cni", "v1.18.6-eksbuild.1", 27, 32),
                build("vpc-cni", "v1.19.2-eksbuild.1", 27, 34, 27, 28, 29, 30, 31, 32),
                build("vpc-cni", "v1.20.4-eksbuild.1", 27, 37, 33, 34),
                build("vpc-cni", "v1.21.1-eksbuild.1", 27, 37, 35, 36, 37),
                build("vpc-cni", "v1.22.0-eksbuild.1", 27, 37));
    }

    static JsonNode schema() {
        return Json.MAPPER.readTree("""
                {"$schema": "http://json-schema.org/draft-06/schema#",
                 "$ref": "#/definitions/Values",
                 "definitions": {
                   "Values": {"type": "object", "properties": {
                     "env": {"$ref": "#/definitions/Env"},
                     "corefile": {"type": "string"},
                     "mode": {"type": "string", "enum": ["iptables", "ipvs"]},
                     "replicaCount": {"type": "integer"}}},
                   "Env": {"type": "object", "additionalProperties": false, "properties": {
                     "WARM_IP_TARGET": {"type": "string", "format": "integer"}}}}}
                """);
    }
}
