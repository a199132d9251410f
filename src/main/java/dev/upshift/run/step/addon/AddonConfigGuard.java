package dev.upshift.run.step.addon;

import dev.upshift.catalog.StockSettings;
import dev.upshift.model.DefaultAddon;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.Addon;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.kube.Inventory;
import dev.upshift.policy.addon.DnsReplicas;
import dev.upshift.port.KubePort;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.Backups;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Backs up an add-on before it is updated or adopted, and compares its settings with the backup afterwards. */
record AddonConfigGuard(StepContext context, String name, List<String> acceptedLosses) {

    /** Empty for all but the default add-ons. */
    Optional<AddonInstall> install() {
        return DefaultAddon.named(name).flatMap(context.kube()::addonInstall);
    }

    List<AddonSetting> customSettings() {
        return install().map(context.catalog()::customSettings).orElse(List.of());
    }

    /** As {@link Backups#take}. */
    boolean backUp(@Nullable Addon described) {
        return context.backUp(() -> Backup.ofAddon(
                context,
                described,
                customSettings(),
                install()
                        .map(install -> context.kube().exportAddon(install.addon()))
                        .orElse(null)));
    }

    /** The step's state once the add-on has its version. If there is no backup, someone else made the change. */
    StepState compare() {
        List<AddonSetting> before = context.hasPassed()
                ? List.of()
                : context.backup().map(Backup::settings).orElse(List.of());
        if (before.isEmpty()) {
            return StepState.DONE;
        }
        Optional<AddonInstall> after = install();
        List<Finding> losses = context.inspection()
                .withIgnores(before.stream()
                        .filter(setting -> !acceptedLosses.contains(setting.path()))
                        .filter(setting ->
                                after.filter(install -> holds(install, setting)).isEmpty())
                        .filter(setting -> !DnsReplicas.isCount(setting) || isConfiguredCount(setting))
                        .map(this::lossOf)
                        .toList());
        if (losses.stream().noneMatch(Finding::blocks)) {
            return context.passing();
        }
        return new StepState.Failed(
                "Add-on " + name + " has its new version, but it has lost some of its previous settings.",
                "Restore the settings from the backup in "
                        + context.run().backups().whereIs(context.step()) + ". Then apply the plan again.",
                losses);
    }

    /** Whether an autoscaler chooses CoreDNS's replica count. It takes several calls, so ask only when that differs. */
    boolean isAutoscaled() {
        KubePort kube = context.kube();
        return DnsReplicas.isAutoscaled(values(), kube.inventory(Inventory.Part.AUTOSCALERS), kube.workloads());
    }

    /** EKS keeps no other replica count, and the plan has warned of one that was set by hand. */
    private boolean isConfiguredCount(AddonSetting count) {
        return DnsReplicas.configured(values()).equals(Optional.of(count.value().asInt(0))) && !isAutoscaled();
    }

    private @Nullable String values() {
        return context.eks().addon(name).map(Addon::configurationValues).orElse(null);
    }

    private static boolean holds(AddonInstall install, AddonSetting setting) {
        return install.setting(setting.path())
                .filter(value -> StockSettings.areAlike(value, setting.value()))
                .isPresent();
    }

    private Finding lossOf(AddonSetting setting) {
        return Finding.blocker(RuleId.ADDON_SETTING_LOST)
                .about(ObjectKind.ADDON.named(name))
                .keyedBy(setting.path())
                .saying(
                        "The setting " + setting.path() + " of add-on " + name + " no longer has its previous value.",
                        "Set it again. Use the add-on's configuration values if its configuration schema "
                                + "supports the setting.");
    }
}
