package dev.upshift.sandbox;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.sandbox.spec.AddonOffering;
import dev.upshift.sandbox.spec.AddonSpec;
import dev.upshift.sandbox.spec.Blueprint;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.store.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Add-ons whose versions and schemas are as AWS gave them, recorded by github.com/plumdog/eks-addon-configuration. The
 * recordings are not part of this project, and a test that asks for one is skipped without them.
 */
public final class RecordedAddons {
    private static final Path FOLDER =
            Path.of(System.getProperty("upshift.recordedAddons", "../shared/data/aws/plumdog"));
    private static final String ROLES = "arn:aws:iam::" + Blueprint.ACCOUNT + ":role/";

    private RecordedAddons() {}

    public static boolean arePresent() {
        return Files.isDirectory(FOLDER);
    }

    public static AddonSpec managed(String name, String version) {
        return AddonSpec.managed(name).version(version).offering(offering(name, "addon.json"));
    }

    /** Gives a cluster at 1.32 the add-ons of a production cluster, most of them with configuration values. */
    public static ClusterSpec addTo(ClusterSpec spec) {
        return spec.with(managed("vpc-cni", "v1.19.5-eksbuild.1")
                        .configurationValues("{\"env\":{\"WARM_IP_TARGET\":\"5\"}}")
                        .role(ROLES + "vpc-cni"))
                .with(managed("coredns", "v1.11.4-eksbuild.2").configurationValues("autoScaling:\n  enabled: true\n"))
                .with(managed("kube-proxy", "v1.32.0-eksbuild.2"))
                .with(managed("aws-ebs-csi-driver", "v1.44.0-eksbuild.1").role(ROLES + "ebs-csi"))
                .with(managed("aws-efs-csi-driver", "v2.1.8-eksbuild.1")
                        .configurationValues("node:\n  updateStrategy:\n    type: OnDelete\n")
                        .role(ROLES + "efs-csi"))
                .with(managed("amazon-cloudwatch-observability", "v4.3.1-eksbuild.1")
                        .configurationValues("{\"containerLogs\":{\"enabled\":false}}")
                        .role(ROLES + "cloudwatch"));
    }

    /** @param catalogue a file in the add-on's folder with one element of DescribeAddonVersions' answer */
    public static AddonOffering offering(String addon, String catalogue) {
        assumeTrue(arePresent(), "The recorded add-ons are not in " + FOLDER);
        List<AddonVersion> builds = read(FOLDER.resolve(addon).resolve(catalogue))
                .path("addonVersions")
                .valueStream()
                .map(version -> buildOf(addon, version))
                .toList();
        List<AddonSchema> schemas = new ArrayList<>();
        for (AddonVersion build : builds) {
            Path file = FOLDER.resolve(addon).resolve("configurations").resolve(build.version() + ".json");
            if (Files.exists(file)) {
                schemas.add(new AddonSchema(addon, build.version(), read(file)));
            }
        }
        return new AddonOffering(builds, schemas);
    }

    private static AddonVersion buildOf(String addon, JsonNode version) {
        return new AddonVersion(
                addon,
                Version.parse(version.path("addonVersion").asString()),
                clusterVersions(version, fit -> true),
                clusterVersions(version, fit -> fit.path("defaultVersion").asBoolean(false)),
                version.path("requiresConfiguration").asBoolean(false));
    }

    private static List<KubeVersion> clusterVersions(JsonNode version, Predicate<JsonNode> which) {
        return version.path("compatibilities")
                .valueStream()
                .filter(which)
                .map(fit -> KubeVersion.parse(fit.path("clusterVersion").asString()))
                .toList();
    }

    private static JsonNode read(Path file) {
        return Json.MAPPER.readTree(file);
    }
}
