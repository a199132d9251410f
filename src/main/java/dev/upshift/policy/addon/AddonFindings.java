package dev.upshift.policy.addon;

import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.aws.AddonValuesCheck;
import dev.upshift.model.aws.AddonValuesCheck.Rejection;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.TerraformSettings;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Creates the findings for the updates of one add-on. Both {@code check} and the planners use it. */
public record AddonFindings(Snapshot snapshot, Settings settings, String addon) {

    public List<Finding> of(AddonUpdatePath.Update update) {
        List<Finding> findings = new ArrayList<>();
        if (update.from().major() != update.to().major()) {
            findings.add(majorVersion(update));
        }
        if (managed().isPresent() || owner() == Owner.UPSHIFT) {
            findings.addAll(ofValues(update));
            replicasReset().ifPresent(findings::add);
        }
        return findings;
    }

    /** EKS has dropped versions from its list for days at a time, so the add-on itself is probably not at fault. */
    public Optional<Finding> delisted(KubeVersion cluster, Severity severity) {
        List<AddonVersion> listed = snapshot.offerings().versionsOf(addon);
        Optional<Version> installed = managed()
                .map(Addon::version)
                .filter(version ->
                        listed.stream().noneMatch(offer -> offer.version().isAtLeast(version)));
        Optional<AddonVersion> newest =
                listed.stream().filter(offer -> offer.fits(cluster)).reduce((older, newer) -> newer);
        if (installed.isEmpty() || newest.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(Finding.of(RuleId.NO_ADDON_BUILD, severity)
                .about(ref())
                .at(cluster)
                .from(Source.of(Source.Type.ADDON_BUILDS, addon))
                .saying(
                        "Add-on %s is at %s, which is no longer listed by EKS, so it is unknown whether it supports %s. No later version is listed."
                                .formatted(addon, installed.get(), cluster),
                        "Try again in a few days: EKS has listed such versions again before. Or change the add-on to %s, the newest listed version, with 'aws eks update-addon'."
                                .formatted(newest.get().version())));
    }

    /** The advice when EKS lists no version. A cluster cannot do without one of the three default add-ons. */
    public static String waitFor(String addon, KubeVersion cluster) {
        return "Wait until EKS offers a version for " + cluster
                + (DefaultAddon.named(addon).isPresent()
                        ? ", or stop at an earlier Kubernetes version."
                        : ", stop at an earlier Kubernetes version, or remove the add-on.");
    }

    private Finding majorVersion(AddonUpdatePath.Update update) {
        boolean optional = update.from().isBefore(update.to())
                && settings.addons().builds() != Settings.Builds.COMPATIBLE
                && !settings.addons().pins().containsKey(addon)
                && snapshot.offerings().versionsOf(addon).stream()
                        .anyMatch(offer ->
                                offer.version().major() == update.from().major()
                                        && offer.version().isAtLeast(update.from())
                                        && offer.fits(update.stage()));
        return Finding.warning(RuleId.ADDON_MAJOR_VERSION)
                .about(ref())
                .at(update.stage())
                .keyedBy("v" + update.to().major())
                .saying(
                        "Add-on %s goes from %s to %s. A change of major version can change its defaults and its behaviour."
                                .formatted(addon, update.from(), update.to()),
                        "Read its release notes first."
                                + (optional
                                        ? " To update it only as far as Kubernetes requires, remove addons.builds from the settings, or pin a version in addons.pins."
                                        : ""));
    }

    private List<Finding> ofValues(AddonUpdatePath.Update update) {
        Optional<AddonValuesCheck> check = snapshot.offerings().valuesOf(addon);
        // Without a check, a snapshot shows whether there are values only for the three default add-ons.
        boolean configured = check.map(AddonValuesCheck::configured)
                .orElse(managed().map(Addon::configurationValues).isPresent());
        if (!configured) {
            return check.isPresent() || DefaultAddon.named(addon).isPresent()
                    ? List.of()
                    : List.of(unchecked(update, Severity.INFO));
        }
        return check.flatMap(found -> found.verdictOn(update.to()))
                .map(verdict -> verdict.rejections().stream()
                        .map(rejection -> rejected(update, rejection))
                        .toList())
                .orElseGet(() -> List.of(unchecked(update, Severity.WARNING)));
    }

    private Finding unchecked(AddonUpdatePath.Update update, Severity severity) {
        return Finding.of(RuleId.ADDON_VALUES_UNCHECKED, severity)
                .about(ref())
                .at(update.stage())
                .saying(
                        "The configuration values of add-on %s were not checked against the schema of %s. EKS refuses the update if they do not match it."
                                .formatted(addon, update.to()),
                        "Read the cluster again with these settings and the permission eks:DescribeAddonConfiguration, or compare them yourself."
                                + schemaHint(addon, update.to()));
    }

    /** For an update that Upshift makes itself, of an add-on that EKS manages. */
    public static Finding rejected(String addon, Version version, Rejection rejection) {
        return rejection(addon, rejection, Severity.BLOCKER)
                .saying(refusal(addon, version, rejection), correct(rejection) + schemaHint(addon, version));
    }

    /** Whoever makes the update by hand can change the values with it, so that only needs a warning. */
    private Finding rejected(AddonUpdatePath.Update update, Rejection rejection) {
        String fix;
        if (managed().isEmpty()) {
            fix =
                    "Adoption would copy that setting into the values. Change or remove it in the cluster, or pin a version that accepts it.";
        } else {
            fix = isUpdatedByHand()
                    ? "Correct " + rejection.key() + " in the same change that sets the version."
                    : correct(rejection);
        }
        return rejection(addon, rejection, isUpdatedByHand() ? Severity.WARNING : Severity.BLOCKER)
                .at(update.stage())
                .saying(refusal(addon, update.to(), rejection), fix + schemaHint(addon, update.to()));
    }

    private static Finding.Builder rejection(String addon, Rejection rejection, Severity severity) {
        return Finding.of(RuleId.ADDON_VALUES_REJECTED, severity)
                .about(ObjectKind.ADDON.named(addon))
                .from(Source.of(Source.Type.ADDON_SCHEMA, addon))
                .keyedBy(rejection.key());
    }

    private static String refusal(String addon, Version version, Rejection rejection) {
        String fault = switch (rejection.cause()) {
            case UNKNOWN_KEY -> "has no key";
            case MISSING_KEY -> "requires the key";
            case INVALID_VALUE -> "does not allow the value of";
        };
        return "EKS would refuse the configuration values of add-on %s at %s: its schema %s %s."
                .formatted(addon, version, fault, rejection.key());
    }

    private static String correct(Rejection rejection) {
        return "Correct %s in the add-on's configuration values, or pin a version that accepts it. If no values suit both versions, change the version and the values together."
                .formatted(rejection.key());
    }

    private static String schemaHint(String addon, Version version) {
        return " To see the schema, run 'aws eks describe-addon-configuration --addon-name %s --addon-version %s'."
                .formatted(addon, version);
    }

    private Optional<Finding> replicasReset() {
        if (!DefaultAddon.COREDNS.is(addon) || managed().isEmpty() || DnsReplicas.isAutoscaled(snapshot)) {
            return Optional.empty();
        }
        int afterwards =
                DnsReplicas.configured(managed().get().configurationValues()).orElse(DnsReplicas.STOCK);
        return install()
                .flatMap(install -> install.setting(DnsReplicas.KEY))
                .map(count -> count.asInt(0))
                .filter(count -> count > afterwards)
                .map(count -> Finding.warning(RuleId.COREDNS_REPLICAS_RESET)
                        .about(ref())
                        .saying(
                                "CoreDNS has %d replicas, and EKS sets them back to %d when it updates the add-on."
                                        .formatted(count, afterwards),
                                "Set replicaCount to %d in the add-on's configuration values, or enable autoScaling there."
                                        .formatted(count)));
    }

    /** For a self-managed add-on, {@link Owner#UPSHIFT} means that a plan adopts it. */
    private Owner owner() {
        return install()
                .filter(unused -> managed().isEmpty())
                .map(settings::ownerOf)
                .orElseGet(() -> settings.ownerOfAws(ref()));
    }

    private boolean isUpdatedByHand() {
        TerraformSettings terraform = settings.run().terraform();
        boolean hasVariable =
                terraform != null && terraform.variables().addons().containsKey(addon);
        return owner() != Owner.UPSHIFT && !(owner() == Owner.TERRAFORM && hasVariable);
    }

    private Optional<Addon> managed() {
        return snapshot.eks().addon(addon);
    }

    private Optional<AddonInstall> install() {
        return DefaultAddon.named(addon).flatMap(snapshot.kubernetes()::install);
    }

    private ObjectRef ref() {
        return ObjectKind.ADDON.named(addon);
    }
}
