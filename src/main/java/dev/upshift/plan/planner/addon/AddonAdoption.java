package dev.upshift.plan.planner.addon;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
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
    Optional<AddonVersion> build(KubeVersion cluster) {
        Optional<AddonVersion> build = AddonVersions.forAdoption(
                install, draft.survey().snapshot().offerings().addonBuilds(), cluster);
        if (build.isEmpty()) {
            // Without a target add-on version, it is unknown which settings would be lost. Mark the --accept-loss flag
            // of every custom setting as used, so that none is rejected as having no effect.
            draft.catalog()
                    .customSettings(install)
                    .forEach(setting -> draft.consents().grants(lossOf(setting)));
            draft.note(Finding.blocker("no-addon-build")
                    .about(ref())
                    .saying(
                            ("The self-managed %s runs %s. EKS offers no add-on version at least as new"
                                            + " for Kubernetes %s, so it cannot become an EKS add-on.")
                                    .formatted(name(), install.image(), cluster),
                            "Run a version that EKS offers, or wait until EKS offers this one."));
        }
        return build;
    }

    Task task(AddonVersion build) {
        List<AddonSetting> carry = new ArrayList<>();
        List<String> loses = new ArrayList<>();
        List<AddonSetting> custom = draft.catalog().customSettings(install).stream()
                // A replica count that an autoscaler chose would stay in the configuration values permanently.
                .filter(setting -> !DnsReplicas.isCount(setting)
                        || !DnsReplicas.isAutoscaled(draft.survey().snapshot()))
                .toList();
        if (!custom.isEmpty()) {
            ConfigurationSchema schema = schemaOf(build);
            for (AddonSetting setting : custom) {
                Optional<String> obstacle = Corefiles.lacksReadyPlugin(setting)
                        ? Optional.of("it " + Corefiles.READY_FAULT)
                        : schema.objectionTo(setting);
                obstacle.ifPresentOrElse(reason -> loses.add(lose(setting, reason)), () -> carry.add(setting));
            }
        }
        Action action = new Action.AdoptAddon(
                install.addon(), build.version(), List.copyOf(carry), List.copyOf(loses), install.roleArn());
        return new Task("adopt/" + name(), action, Estimates.ADDON, why(build, carry))
                .disrupting(AddonUpdates.disruptionOf(name())
                        + (loses.isEmpty() ? "" : " Loses " + Words.list(loses) + ", as you accepted."))
                .endingWayBack("EKS overwrites the self-managed objects. They can be restored only from the backup.");
    }

    private String why(AddonVersion build, List<AddonSetting> carry) {
        String carried = Words.list(carry.stream().map(AddonSetting::path).toList());
        return "%s is self-managed, so EKS cannot update it. Adopts it as an EKS add-on at %s, %s.%s"
                .formatted(
                        name(),
                        build.version(),
                        install.image().version().isPresent()
                                ? "the add-on version nearest to its image"
                                : "the EKS default version",
                        carry.isEmpty() ? "" : " Copies " + carried + " into its configuration values.");
    }

    private String lose(AddonSetting setting, String obstacle) {
        Consent consent = lossOf(setting);
        if (!draft.consents().grants(consent)) {
            draft.note(Finding.blocker("addon-setting-lost")
                    .about(ref())
                    .keyedBy(setting.path())
                    .saying(
                            "Adopting %s would lose its setting %s: %s.".formatted(name(), setting.path(), obstacle),
                            "Change or remove the setting, accept its loss with %s, or keep the add-on self-managed by naming an owner for Addon/%s in the settings."
                                    .formatted(consent, name())));
        }
        return setting.path();
    }

    private ConfigurationSchema schemaOf(AddonVersion build) {
        Snapshot snapshot = draft.survey().snapshot();
        Source source = Source.of(Source.Type.ADDON_SCHEMA, name());
        return snapshot.offerings().addonSchemas().stream()
                .filter(schema ->
                        schema.addon().equals(name()) && schema.version().equals(build.version()))
                .findFirst()
                .map(ConfigurationSchema::new)
                .orElseThrow(() -> RequiredSources.lacking(List.of(snapshot.unread().stream()
                        .filter(unread -> unread.source().equals(source))
                        .findFirst()
                        .orElse(new UnreadableSource(source, "the snapshot has none for " + build.version(), null)))));
    }

    private Consent lossOf(AddonSetting setting) {
        return new Consent(Consent.Kind.ACCEPT_LOSS, name() + ":" + setting.path());
    }

    private String name() {
        return install.addon().addonName();
    }

    private ObjectRef ref() {
        return ObjectRef.of("Addon", name());
    }
}
