package dev.upshift.aws.mapping;

import dev.upshift.aws.client.AwsFailures;
import dev.upshift.aws.client.AwsFields;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonSchema;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.Status;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.eks.model.AddonHealth;
import software.amazon.awssdk.services.eks.model.AddonVersionInfo;
import software.amazon.awssdk.services.eks.model.Compatibility;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Maps the EKS API's descriptions of an add-on and of its available versions. */
public final class AddonMapper {
    /** Such as {@code eks.5}, or {@code eks.5+} for that one and all later. */
    private static final Pattern PLATFORM = Pattern.compile("eks\\.(\\d{1,9})(\\+?)");

    private AddonMapper() {}

    public static Addon addon(software.amazon.awssdk.services.eks.model.Addon answer) {
        String name = AwsFields.required(answer.addonName(), "the name of an add-on");
        return new Addon(
                name,
                AwsFields.required(answer.addonVersion(), Version::tryParse, "the version of add-on " + name),
                AwsFields.constant(answer.statusAsString(), Status.UNKNOWN),
                answer.configurationValues(),
                answer.serviceAccountRoleArn(),
                List.copyOf(answer.podIdentityAssociations()),
                AwsFields.each(
                        answer.health(),
                        AddonHealth::issues,
                        issue -> AwsFields.issue(issue.codeAsString(), issue.message(), issue.resourceIds())));
    }

    /** The cluster is read only if some add-on version requires a specific platform version. */
    public static List<AddonVersion> versions(String addon, List<AddonVersionInfo> offered, Supplier<Cluster> cluster) {
        boolean platformMatters = offered.stream()
                .flatMap(info -> info.compatibilities().stream())
                .flatMap(compatibility -> compatibility.platformVersions().stream())
                .anyMatch(PLATFORM.asMatchPredicate());
        Predicate<Compatibility> usable = platformMatters ? usableOn(cluster.get()) : compatibility -> true;
        return offered.stream()
                .flatMap(info -> version(addon, info, usable).stream())
                .toList();
    }

    private static Optional<AddonVersion> version(
            String addon, AddonVersionInfo info, Predicate<Compatibility> usable) {
        List<Compatibility> fits =
                info.compatibilities().stream().filter(usable).toList();
        return Version.tryParse(AwsFields.text(info.addonVersion()))
                .map(version -> new AddonVersion(
                        addon,
                        version,
                        clusterVersions(fits.stream()),
                        clusterVersions(fits.stream().filter(fit -> AwsFields.flag(fit.defaultVersion()))),
                        AwsFields.flag(info.requiresConfiguration())));
    }

    private static List<KubeVersion> clusterVersions(Stream<Compatibility> compatibilities) {
        return compatibilities
                .flatMap(compatibility -> AwsFields.kubeVersion(compatibility.clusterVersion()).stream())
                .distinct()
                .toList();
    }

    /** The platform version is known only for the cluster's current minor version. An upgrade gets the newest one. */
    private static Predicate<Compatibility> usableOn(Cluster cluster) {
        return compatibility ->
                !AwsFields.kubeVersion(compatibility.clusterVersion()).equals(Optional.of(cluster.version()))
                        || compatibility.platformVersions().isEmpty()
                        || compatibility.platformVersions().stream()
                                .anyMatch(wanted -> admits(wanted, cluster.platformVersion()));
    }

    /** {@code *} matches every platform version. A format that Upshift does not know is left for EKS to check. */
    private static boolean admits(String wanted, String platformVersion) {
        Matcher bound = PLATFORM.matcher(wanted);
        Matcher actual = PLATFORM.matcher(platformVersion);
        if (!bound.matches() || !actual.matches()) {
            return true;
        }
        int lead = Integer.parseInt(actual.group(1)) - Integer.parseInt(bound.group(1));
        return bound.group(2).isEmpty() ? lead == 0 : lead >= 0;
    }

    /** An add-on version that takes no configuration has no schema, so it is given one that allows no keys. */
    public static AddonSchema schema(String addon, Version version, @Nullable String schema) {
        JsonMapper json = JsonMapper.shared();
        if (schema == null || schema.isBlank()) {
            return new AddonSchema(
                    addon,
                    version,
                    json.createObjectNode().put("type", "object").put("additionalProperties", false));
        }
        try {
            return new AddonSchema(addon, version, json.readTree(schema));
        } catch (JacksonException e) {
            throw AwsFailures.unreadable("valid JSON as the configuration schema of " + addon + " " + version, null);
        }
    }
}
