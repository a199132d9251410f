package dev.upshift.proof;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.app.Planning;
import dev.upshift.catalog.Catalog;
import dev.upshift.check.Evidence;
import dev.upshift.check.Outlook;
import dev.upshift.check.rules.Readiness;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Snapshot;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.settings.RunSettings;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Strategy;
import dev.upshift.observe.Observer;
import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.port.Ports;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.ClusterSpec;
import dev.upshift.sandbox.spec.GroupSpec;
import dev.upshift.sandbox.spec.Quirks;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A sandbox, and what {@code check} and {@code plan} say about its add-ons. */
record AddonScene(Sandbox sandbox, Settings settings) {
    static AddonScene of(ClusterSpec spec, Settings.Builds builds) {
        return new AddonScene(Sandbox.of(spec), settings(builds, Map.of()));
    }

    static Settings settings(Settings.Builds builds, Map<String, Version> pins) {
        return new Settings(new Settings.Addons(builds, pins), Map.of(), List.of(), RunSettings.DEFAULTS);
    }

    static ClusterSpec cluster(String version) {
        return ClusterSpec.cluster("shop", version).quirks(Quirks.NONE).with(GroupSpec.named("general"));
    }

    static List<String> updates(Plan plan, String addon) {
        return plan.actions(Action.UpdateAddon.class)
                .filter(update -> update.name().equals(addon))
                .map(update -> update.to().toString())
                .toList();
    }

    static List<Finding> aboutAddons(List<Finding> findings) {
        return findings.stream()
                .filter(finding ->
                        finding.rule().matches("addon-values-.*|addon-major-version|no-addon-build|coredns-.*"))
                .toList();
    }

    Snapshot snapshot() {
        return snapshot(sandbox.ports());
    }

    Snapshot snapshot(Ports ports) {
        return new Observer(ports, new Target.SandboxDir("/sandbox"))
                .pinning(settings, null)
                .wholeSnapshot(Catalog.bundled());
    }

    Planning planning(Snapshot snapshot) {
        return new Planning(Trial.premises(settings), snapshot, List.of());
    }

    Plan plan(String to) {
        return planning(snapshot())
                .upgrade(KubeVersion.parse(to), Strategy.LOCKSTEP)
                .plan();
    }

    List<Finding> blockers(String to) {
        return catchThrowableOfType(UpshiftException.class, () -> plan(to))
                .problem()
                .findings();
    }

    List<Finding> check(String to) {
        Evidence evidence = new Evidence(snapshot(), Catalog.bundled(), Trial.TODAY, null);
        return aboutAddons(Readiness.of(new Outlook(KubeVersion.parse(to), null, settings), evidence));
    }

    Trial trial(Plan plan, Path folder) {
        return new Trial(sandbox, List.of(), ports -> plan, folder);
    }
}
