package dev.upshift.sandbox.spec;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An add-on. Unless told otherwise it has stock settings and EKS's default add-on version for the cluster's version.
 */
public final class AddonSpec {
    private final String name;
    private final boolean managed;
    private final List<AddonSetting> edits = new ArrayList<>();
    private final List<String> podIdentityAssociations = new ArrayList<>();

    private @Nullable Version version;
    private @Nullable String configurationValues;
    private @Nullable String roleArn;
    private @Nullable AddonOffering offering;

    private AddonSpec(String name, boolean managed) {
        this.name = name;
        this.managed = managed;
    }

    /** Any add-on that the sandbox offers, such as {@code aws-ebs-csi-driver}. */
    public static AddonSpec managed(String name) {
        return new AddonSpec(name, true);
    }

    public static AddonSpec managed(DefaultAddon addon) {
        return managed(addon.addonName());
    }

    public static AddonSpec selfManaged(DefaultAddon addon) {
        return new AddonSpec(addon.addonName(), false);
    }

    public AddonSpec version(String addonVersion) {
        version = Version.parse(addonVersion);
        return this;
    }

    /** An edit made in the cluster, such as {@code env.WARM_IP_TARGET}. The value is anything that JSON can hold. */
    public AddonSpec setting(String path, Object value) {
        edits.add(new AddonSetting(path, Json.MAPPER.valueToTree(value)));
        return this;
    }

    public AddonSpec configurationValues(String jsonOrYaml) {
        configurationValues = jsonOrYaml;
        return this;
    }

    public AddonSpec role(String arn) {
        roleArn = arn;
        return this;
    }

    public AddonSpec podIdentity(String associationArn) {
        podIdentityAssociations.add(associationArn);
        return this;
    }

    /** With an offering, the add-on need not be one that the sandbox knows. */
    public AddonSpec offering(AddonOffering versions) {
        offering = versions;
        return this;
    }

    Blueprint.AddonChoice toChoice() {
        return new Blueprint.AddonChoice(
                name,
                managed,
                version,
                Owner.UPSHIFT,
                configurationValues,
                roleArn,
                List.copyOf(podIdentityAssociations),
                List.copyOf(edits),
                offering);
    }
}
