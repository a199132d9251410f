package dev.upshift.run.step.controller;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.plan.ControllerChange;
import dev.upshift.run.step.api.Backup;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.store.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Upgrades CRDs. It never rolls them back, even after a failure. */
public final class CrdsHandler extends HelmHandler<ControllerChange.UpgradeCrds> {
    private final Chart chart = action.chart();

    public CrdsHandler(StepContext context, ControllerChange.UpgradeCrds action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (context.live()
                .versionOf(action.name())
                .filter(chart.appVersion()::precedes)
                .isPresent()) {
            return StepState.DONE;
        }
        ObjectRef release = action.release();
        return release == null ? ofFiles() : whenAtRest(release, this::ofRelease);
    }

    private StepState ofFiles() {
        Set<String> current = context.kube().crds().stream()
                .filter(crd -> crd.version() != null && !crd.version().precedes(chart.appVersion()))
                .map(Crd::name)
                .collect(Collectors.toSet());
        List<JsonNode> files = context.ports().helm().crdFiles(chart);
        List<String> groups = Stream.concat(
                        action.groups().stream(),
                        files.stream().map(crd -> crd.at("/spec/group").asString("")))
                .distinct()
                .toList();
        return files.stream()
                .filter(crd -> !current.contains(nameOf(crd)))
                .findFirst()
                .<StepState>map(crd -> new StepState.ToDo(() -> {
                    requireNotOfTerraform(action.name());
                    if (!context.backUp(() ->
                            Backup.ofRelease(context, context.kube().export(groups), Json.MAPPER.createObjectNode()))) {
                        context.change(
                                "Applying the CRD " + nameOf(crd) + ".",
                                writers -> writers.kube().applyCrd(crd, chart.appVersion()));
                    }
                }))
                .orElse(StepState.DONE);
    }

    private StepState ofRelease(ReleaseHistory history) {
        if (complaint().isPresent()) {
            return new StepState.Failed(
                    "Helm could not upgrade " + history.release() + ". "
                            + complaint().get(),
                    "Fix the cause, then apply the plan again. Never roll back or uninstall this Helm "
                            + "release: deleting its CRDs would delete all their custom resources.");
        }
        boolean there = history.latest()
                .filter(revision -> revision.state() == Revision.State.DEPLOYED)
                .filter(revision -> revision.isOf(chart) || isLater(revision))
                .isPresent();
        return there ? StepState.DONE : new StepState.ToDo(() -> upgrade(history));
    }

    private boolean isLater(Revision revision) {
        return Version.tryParse(chart.version())
                .flatMap(wanted -> Version.tryParse(revision.chartVersion()).filter(wanted::precedes))
                .isPresent();
    }

    private void upgrade(ReleaseHistory history) {
        requireNotOfTerraform(action.name());
        ObjectRef release = history.release();
        ObjectNode values = valuesOf(history);
        if (context.backUp(() -> Backup.ofRelease(context, context.kube().export(action.groups()), values))) {
            return;
        }
        Set<String> rendered = context.ports().helm().crdsRendered(chart, values);
        List<Crd> crds = context.kube().crds();
        for (Crd crd : crds) {
            boolean owned = release.equals(crd.release());
            if (owned && !rendered.contains(crd.name())) {
                throw refusal(
                        "The " + chart + " does not contain " + crd.ref()
                                + ", so Helm would delete that CRD and all its custom resources.",
                        "Check the chart and its values.");
            }
            if (!owned && crd.release() != null && rendered.contains(crd.name())) {
                throw refusal(
                        crd.ref() + " belongs to " + crd.release() + ", and the " + chart + " also contains it.",
                        "Make sure that only one of the two Helm releases manages this CRD.");
            }
        }
        crds.stream()
                .filter(crd -> crd.release() == null && rendered.contains(crd.name()))
                .findFirst()
                .ifPresentOrElse(
                        crd -> context.change(
                                "Transferring ownership of " + crd.ref() + " to " + release + ".",
                                writers -> writers.kube().adoptCrd(crd.name(), release)),
                        () -> {
                            List<String> integers = requireReproducible(history, chart);
                            start(
                                    "Upgrading " + release + " to " + chart.version() + ".",
                                    writers -> writers.helm().upgrade(history, chart, values, integers));
                        });
    }

    private static UpshiftException refusal(String message, String fix) {
        return new UpshiftException(Reason.BLOCKED, message, fix + " Then apply the plan again.");
    }

    private static String nameOf(JsonNode crd) {
        return crd.at("/metadata/name").asString("");
    }
}
