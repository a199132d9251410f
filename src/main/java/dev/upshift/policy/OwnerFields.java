package dev.upshift.policy;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** The names and value formats that each owning tool uses for version fields. */
public record OwnerFields(Owner owner) {
    public String clusterVersion(KubeVersion version) {
        return switch (owner) {
            case EKSCTL -> field("metadata.version", version);
            case CDK ->
                "version: KubernetesVersion.V%d_%d, with the kubectl layer of that version"
                        .formatted(version.major(), version.minor());
            default -> field(name("version"), version);
        };
    }

    /** Empty where a node group has no version of its own, and takes the cluster's. */
    public Optional<String> nodegroupVersion(KubeVersion version) {
        return owner == Owner.EKSCTL || owner == Owner.CDK
                ? Optional.empty()
                : Optional.of(field(name("version"), version));
    }

    public String releaseVersion(String release) {
        return field(name("release_version"), release);
    }

    public String launchTemplateVersion(long version) {
        return field(launchTemplateVersionName(), version);
    }

    public String launchTemplateVersionName() {
        return owner == Owner.CDK ? "launchTemplateSpec.version" : name("launch_template.version");
    }

    public String addonVersion(Version version) {
        return field(name(owner == Owner.EKSCTL ? "version" : "addon_version"), version);
    }

    public String preserveOnUpdate() {
        return switch (owner) {
            case EKSCTL -> field("resolveConflicts", "preserve");
            case CLOUDFORMATION, CDK, ACK -> field(name("resolve_conflicts"), "PRESERVE");
            default -> field(name("resolve_conflicts_on_update"), "PRESERVE");
        };
    }

    /** The others follow Terraform's names, in their own case. */
    private String name(String inTerraform) {
        return switch (owner) {
            case EKSCTL, CDK -> upperAfter("_", inTerraform);
            case CLOUDFORMATION -> upperAfter("^|_|(?<=\\.)", inTerraform);
            case CROSSPLANE -> "spec.forProvider." + upperAfter("_", inTerraform);
            case ACK -> "spec." + upperAfter("_", inTerraform);
            default -> inTerraform;
        };
    }

    private static String upperAfter(String separator, String name) {
        return Pattern.compile("(?:" + separator + ")([a-z])")
                .matcher(name)
                .replaceAll(match -> match.group(1).toUpperCase(Locale.ROOT));
    }

    private String field(String name, Object value) {
        boolean yaml = Set.of(Owner.EKSCTL, Owner.CLOUDFORMATION, Owner.CDK, Owner.CROSSPLANE, Owner.ACK)
                .contains(owner);
        return name + (yaml ? ": " : " = ") + '"' + value + '"';
    }
}
