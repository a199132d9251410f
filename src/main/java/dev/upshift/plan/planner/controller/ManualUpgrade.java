package dev.upshift.plan.planner.controller;

import dev.upshift.catalog.Components;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.kube.Inventory;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.HelmCommands;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The instructions of a manual step that upgrades a component: commands for a plain Helm release, and otherwise the
 * edit for whoever owns it.
 *
 * @param chart the chart that the settings or the catalog's controllers name for this release, if any
 * @param pins the paths of the release's values that pin its image
 */
record ManualUpgrade(
        ReleaseChoice choice, ClusterIndex index, Owner owner, Version to, Optional<Chart> chart, List<String> pins) {
    List<String> instructions(Version from) {
        Components.Component component = choice.component();
        List<String> lines = new ArrayList<>();
        lines.add("Upgrade %s (%s) to %s, or a later patch."
                .formatted(component.title(), choice.installed().object(), to));
        component
                .apisDropped(from, to)
                .forEach((apiVersion, api) ->
                        lines.add("This release stops serving " + apiVersion + ", so no manifest may still use it."));
        choice.replacingNodes(from, to)
                .forEach(release -> lines.add("Upgrading to or past " + release + " may replace all of its nodes."));
        Optional<Sidecars> sidecars = Sidecars.of(choice.installed(), index);
        if (sidecars.filter(running -> running.wouldLagBehind(to)).isPresent()) {
            lines.add("First restart every pod whose sidecar is older than " + from.minorRelease() + ".");
        }
        if (!pins.isEmpty()) {
            lines.add(
                    "Its values set " + Words.list(pins) + ", which would keep the old image. Remove or update that.");
        }
        Optional<ObjectRef> release = installation().map(Installation::release);
        lines.addAll(owner == Owner.HELM && release.isPresent() ? commands(release.get()) : edit());
        Optional.ofNullable(component.caution()).ifPresent(lines::add);
        sidecars.ifPresent(running -> lines.add(running.toString()));
        return List.copyOf(lines);
    }

    private List<String> commands(ObjectRef release) {
        List<String> lines = new ArrayList<>();
        if (choice.controller().isEmpty()
                && crdChart().isEmpty()
                && !choice.component().followsCluster()) {
            lines.add("Helm does not upgrade the CRDs in a chart's crds folder. If it has any, apply them first.");
        }
        if (repository().isEmpty()) {
            lines.add(HelmCommands.SET_CHART);
        }
        if (chartVersion().isEmpty()) {
            lines.add("Set CHART_VERSION to a version of the chart whose app version is " + to + " or a later patch.");
            repository()
                    .filter(url -> url.startsWith("http"))
                    .map(url ->
                            HelmCommands.listVersions(url, choice.installed().id(), choice.chartName()))
                    .ifPresent(lines::addAll);
        }
        HelmCommands helm = new HelmCommands(index.snapshot());
        lines.addAll(helm.opening());
        Optional<ObjectRef> ofCrds = crdChart().flatMap(this::releaseOf);
        if (ofCrds.isPresent()) {
            lines.addAll(helm.upgrade(ofCrds.get(), locate(crdChart().orElseThrow())));
        } else if (choice.controller().isPresent()) {
            lines.addAll(helm.applyCrds(locate(choice.chartName())));
        }
        lines.addAll(helm.upgrade(release, locate(choice.chartName())));
        return lines;
    }

    private List<String> edit() {
        List<String> lines = new ArrayList<>(owner.isGitOps() ? editInGit() : editElsewhere());
        lines.add(
                owner == Owner.TERRAFORM
                        ? "Then run terraform apply, with -target for each helm_release that you changed."
                        : ManualStepInstructions.deliver(owner));
        return lines;
    }

    private List<String> editInGit() {
        Optional<Installation> marked = installation().filter(found -> found.isDeliveredBy(owner));
        GitOpsEdit git = new GitOpsEdit(
                owner, marked.map(Installation::deliveredBy), marked.map(Installation::delivery), choice.chartName());
        List<String> lines = new ArrayList<>();
        Optional<String> version = chartVersion().filter(unused -> git.pinsChart());
        version.ifPresent(number ->
                crdChart().ifPresent(crds -> lines.addAll(crdChartFirst(crds, git.settingOf(crds, number)))));
        lines.addAll(version.map(number -> setChart(git.place(), git.setting(number)))
                .orElseGet(() -> changeSomehow(git.place())));
        lines.addAll(git.whereabouts());
        if (crdChart().flatMap(this::releaseOf).isEmpty() && !choice.component().followsCluster()) {
            git.crdWarning().ifPresent(lines::add);
        }
        version.ifPresent(unused -> lines.add("Remove any image tag or digest from its values."));
        lines.addAll(GitOpsEdit.pointerToFix());
        return lines;
    }

    private List<String> editElsewhere() {
        String place = owner == Owner.TERRAFORM
                ? installation()
                        .map(Installation::release)
                        .map(release -> "In the helm_release of " + release.path())
                        .orElse("In its helm_release")
                : "Where it is defined";
        String version = chartVersion().orElse(null);
        if (version == null) {
            return changeSomehow(place);
        }
        String setting = owner == Owner.TERRAFORM ? "version = \"" + version + "\"" : "version: " + version;
        List<String> lines = new ArrayList<>();
        if (crdChart().isPresent()) {
            lines.addAll(crdChartFirst(crdChart().get(), setting));
        } else if (choice.controller().isPresent()) {
            lines.add("Update the CRDs first, because Helm does not upgrade them:");
            lines.add("  helm show crds " + locate(choice.chartName())
                    + " | kubectl apply --server-side --force-conflicts -f -");
        }
        lines.addAll(setChart(place, setting));
        lines.add("Remove any image tag or digest from its values, and never "
                + (owner == Owner.TERRAFORM ? "set reuse_values." : "use --reuse-values."));
        return lines;
    }

    private static List<String> crdChartFirst(String crds, String setting) {
        return List.of("First, where the chart " + crds + " is named (add it if it is not), set:", "  " + setting);
    }

    private List<String> setChart(String place, String setting) {
        return List.of(place + ", set the version of the chart " + choice.chartName() + ":", "  " + setting);
    }

    private List<String> changeSomehow(String place) {
        return List.of(place + ", change the version of its chart or its manifests to one that installs " + to + ".");
    }

    private String locate(String name) {
        return HelmCommands.locate(
                repository().orElse(null), name, chartVersion().orElse(null));
    }

    private Optional<String> repository() {
        return chart.map(Chart::repository)
                .or(() -> Optional.ofNullable(choice.source().repository()))
                .or(() -> packaging().map(Components.Packaging::repository));
    }

    /** A range stands for the newest patch, which Helm, Argo CD and Flux all look up. A folder of charts has no index. */
    private Optional<String> chartVersion() {
        boolean indexed = repository().filter(source -> !source.contains("://")).isEmpty();
        return chart.map(Chart::version)
                .or(() -> packaging()
                        .filter(helm -> helm.sameVersion() && indexed)
                        .map(helm -> "~" + to.major() + "." + to.minor() + "." + to.patch()))
                .or(() -> packaging().map(helm -> helm.versions().get(to)));
    }

    private Optional<String> crdChart() {
        return choice.charts().crdChart();
    }

    private Optional<ObjectRef> releaseOf(String name) {
        return index.snapshot().inventory().releases().stream()
                .filter(release -> release.chart().equals(name)
                        && release.namespace()
                                .equals(choice.installed().object().namespace()))
                .map(Inventory.HelmRelease::ref)
                .findFirst();
    }

    private Optional<Components.Packaging> packaging() {
        return Optional.ofNullable(choice.component().helm());
    }

    private Optional<Installation> installation() {
        return index.controllers().installationOf(choice.installed().object());
    }
}
