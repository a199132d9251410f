package dev.upshift.plan.planner.addon;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Words;
import dev.upshift.model.aws.AddonVersion;
import dev.upshift.model.kube.AddonInstall;
import dev.upshift.model.kube.AddonSetting;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.policy.addon.AddonVersions;
import dev.upshift.policy.addon.DnsReplicas;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans the step that converts a self-managed default add-on to an EKS add-on, which overwrites its objects. */
record AddonAdoption(AddonInstall install, Draft draft) {
    /** Returns the version to adopt at. It is empty, and a blocker is noted, if every version would be a downgrade. */
    Optional<AddonVersion> version(KubeVersion cluster) {
        Optional<AddonVersion> offered =
                AddonVersions.forAdoption(install, draft.snapshot().offerings().addonBuilds(), cluster);
        if (offered.isEmpty()) {
            // Without a target add-on version, it is unknown which settings would be lost. Mark the --accept-loss flag
            // of every custom setting as used, so that none is rejected as having no effect.
            draft.catalog().customSettings(install).forEach(setting -> draft.grants(lossOf(setting)));
            draft.note(Finding.blocker(RuleId.NO_ADDON_BUILD)
                    .about(ref())
                    .saying(
                            ("The self-managed %s runs %s. EKS offers no add-on version at least as new"
                                            + " for Kubernetes %s, so it cannot become an EKS add-on.")
                                    .formatted(name(), install.image(), cluster),
                            "Run a version that EKS offers, or wait until EKS offers this one."));
        }
        return offered;
    }

    Task task(AddonVersion offered) {
        List<AddonSetting> carry = new ArrayList<>();
        List<String> loses = new ArrayList<>();
        List<AddonSetting> custom = draft.catalog().customSettings(install).stream()
                // A replica count that an autoscaler chose would stay in the configuration values permanently.
                .filter(setting -> !DnsReplicas.isCount(setting) || !DnsReplicas.isAutoscaled(draft.snapshot()))
                .toList();
        if (!custom.isEmpty()) {
            ConfigurationSchema schema = schemaOf(offered);
            for (AddonSetting setting : custom) {
                Optional<String> obstacle = Corefiles.lacksReadyPlugin(setting)
                        ? Optional.of("it " + Corefiles.READY_FAULT)
                        : schema.objectionTo(setting);
                obstacle.ifPresentOrElse(reason -> loses.add(lose(setting, reason)), () -> carry.add(setting));
            }
        }
        Action action = new Action.AdoptAddon(
                install.addon(), offered.version(), List.copyOf(carry), List.copyOf(loses), install.roleArn());
        return Task.of("adopt/" + name(), action, Estimates.ADDON)
                .because(why(offered, carry))
                .disrupting(AddonUpdates.disruptionOf(name())
                        + (loses.isEmpty() ? "" : " Loses " + Words.list(loses) + ", as you accepted."))
                .irreversibly("EKS overwrites the self-managed objects. They can be restored only from the backup.");
    }

    private String why(AddonVersion offered, List<AddonSetting> carry) {
        String carried = Words.list(carry.stream().map(AddonSetting::path).toList());
        String which = install.image().version().isPresent()
                ? "the add-on version nearest to its image"
                : "the EKS default version";
        return "%s is self-managed, so EKS cannot update it. Adopts it as an EKS add-on at %s, %s."
                        .formatted(name(), offered.version(), which)
                + (carry.isEmpty() ? "" : " Copies " + carried + " into its configuration values.");
    }

    private String lose(AddonSetting setting, String obstacle) {
        Consent consent = lossOf(setting);
        if (!draft.grants(consent)) {
            draft.note(Finding.blocker(RuleId.ADDON_SETTING_LOST)
                    .about(ref())
                    .keyedBy(setting.path())
                    .saying(
                            "Adopting %s would lose its setting %s: %s.".formatted(name(), setting.path(), obstacle),
                            "Change or remove the setting, accept its loss with %s, or keep the add-on self-managed by naming an owner for Addon/%s in the settings."
                                    .formatted(consent, name())));
        }
        return setting.path();
    }

    private ConfigurationSchema schemaOf(AddonVersion offered) {
        Snapshot snapshot = draft.snapshot();
        Source source = Source.of(Source.Type.ADDON_SCHEMA, name());
        String reason = "the snapshot has none for " + offered.version();
        return snapshot.offerings().addonSchemas().stream()
                .filter(schema ->
                        schema.addon().equals(name()) && schema.version().equals(offered.version()))
                .findFirst()
                .map(ConfigurationSchema::new)
                .orElseThrow(() ->
                        RequiredSources.lacking(List.of(UnreadableSource.among(snapshot.unread(), source, reason))));
    }

    private Consent lossOf(AddonSetting setting) {
        return new Consent(Consent.Kind.ACCEPT_LOSS, name() + ":" + setting.path());
    }

    private String name() {
        return install.addon().addonName();
    }

    private ObjectRef ref() {
        return ObjectKind.ADDON.named(name());
    }
}
