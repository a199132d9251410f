package dev.upshift.plan.planner.controller;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.ManualStepInstructions;
import dev.upshift.plan.planner.draft.RequiredSources;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.policy.controller.ReleaseChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Plans the steps that upgrade a component to one release: with Helm if Upshift may run it, or as a manual step. */
record HelmSteps(ReleaseChoice choice, InstalledComponent installed, Draft draft) {

    HelmSteps(ReleaseChoice choice, Draft draft) {
        this(choice, choice.installed(), draft);
    }

    /** @param cluster the control plane's version when these steps run */
    List<Task> to(Version from, Version to, KubeVersion cluster, String reason) {
        String why =
                "Upgrades %s from %s to %s. %s".formatted(installed.component().title(), from, to, reason);
        Optional<Chart> chart = chartOf(to);
        Owner owner = owner();
        Optional<String> whyManual = whyManual(owner, chart, to, cluster);
        if (whyManual.isPresent()) {
            ManualUpgrade manual = new ManualUpgrade(choice, draft.index(), owner, to, chart, imagePins());
            return List.of(manualStep(owner, to, why + " " + whyManual.get(), manual.instructions(from)));
        }
        noteCautions();
        noteOverriddenTerraform();
        ReleaseHistory history = history().orElseThrow();
        history.heldByOthers().ifPresent(draft::note);
        Components.Range range = installed.component().rangeOf(to).orElseThrow();
        Action upgrade = new ControllerChange.UpgradeController(
                installed.id(),
                to,
                installed.object(),
                history.release(),
                chart.get(),
                pinsToDrop(history),
                range.min(),
                range.max(),
                readyNow());
        return List.of(
                Task.of("crds", crds(chart.get(), history.release()), Estimates.VERIFY)
                        .because("Helm does not upgrade CRDs. Backs up the CRDs, and applies those from version "
                                + chart.get().version() + " of the chart.")
                        .irreversibly("CRDs are never rolled back: deleting one would delete all its objects."),
                Task.of("upgrade", upgrade, Estimates.ADDON)
                        .because(why + " Your Helm values override the new chart's defaults. If the upgrade"
                                + " fails, Helm rolls it back.")
                        .disrupting("The controller's pods are replaced."));
    }

    /** Returns why the upgrade is a manual step, or empty if Upshift runs Helm itself. */
    private Optional<String> whyManual(Owner owner, Optional<Chart> chart, Version to, KubeVersion cluster) {
        if (owner != Owner.HELM) {
            return Optional.of(
                    owner == Owner.OPERATOR
                            ? "It is not installed as a Helm release of its own chart, so you must upgrade"
                                    + " it yourself."
                            : ManualStepInstructions.ownedBy(owner));
        }
        if (choice.mode() == Settings.ComponentMode.MANUAL) {
            return Optional.of("The settings ask for a manual step.");
        }
        if (chart.isEmpty()) {
            return Optional.of("To have Upshift run Helm, name a chart version for %s under charts.%s in the settings."
                    .formatted(to, installed.id()));
        }
        // The controllers' planners refuse such a release themselves.
        if (choice.controller().isEmpty() && !installed.component().supports(to, cluster)) {
            return Optional.of(
                    "That release is not known to support Kubernetes " + cluster + ", so Upshift does not install it.");
        }
        if (Sidecars.of(installed, draft.index())
                .filter(sidecars -> sidecars.wouldLagBehind(to))
                .isPresent()) {
            return Optional.of("You must restart its sidecars first, and then upgrade it yourself.");
        }
        return Optional.empty();
    }

    /** Only automatic upgrades need this finding, because a manual step has the cautions in its instructions. */
    private void noteCautions() {
        Components.Component component = installed.component();
        List<String> cautions = new ArrayList<>();
        Optional.ofNullable(component.helm())
                .map(Components.Packaging::crdChart)
                .ifPresent(crds ->
                        cautions.add("Before each step, upgrade the chart " + crds + ", which contains its CRDs."));
        Optional.ofNullable(component.caution()).ifPresent(cautions::add);
        Sidecars.of(installed, draft.index()).ifPresent(sidecars -> cautions.add(sidecars.toString()));
        if (!cautions.isEmpty()) {
            draft.note(Finding.warning(RuleId.CONTROLLER_NOTE)
                    .about(installed.object())
                    .saying(
                            "Upshift upgrades only the chart " + choice.chartName() + " of " + component.title() + ".",
                            String.join(" ", cautions)));
        }
    }

    /** Without this finding in the plan, {@code apply} refuses to run Helm on a release of Terraform's. */
    private void noteOverriddenTerraform() {
        draft.index()
                .workload(installed.object())
                .filter(workload -> workload.owner() == Owner.TERRAFORM)
                .ifPresent(
                        workload -> draft.note(
                                Finding.warning(RuleId.RELEASE_OF_TERRAFORM)
                                        .about(workload.ref())
                                        .saying(
                                                "Terraform's helm_release installed " + workload.ref()
                                                        + ", but the settings give it another owner, so Upshift upgrades it with Helm.",
                                                "Make sure that Terraform no longer manages the release, or its next apply undoes the upgrade.")));
    }

    Task manualStep(Owner owner, Version to, String why, List<String> edit) {
        return Task.of(
                        "upgrade",
                        new Action.Handoff(owner, new Goal.ComponentAt(installed.id(), to), edit),
                        Estimates.ADDON)
                .because(why);
    }

    /** Returns the component's owner, which is Helm only if Upshift may upgrade the release. */
    Owner owner() {
        ClusterIndex index = draft.index();
        Optional<ObjectRef> release =
                index.controllers().installationOf(installed.object()).map(Installation::release);
        Owner marked = index.workload(installed.object()).map(Workload::owner).orElse(Owner.OPERATOR);
        Optional<Owner> named =
                index.settings().ownerOf(installed.object()).or(() -> release.flatMap(index.settings()::ownerOf));
        Owner owner = named.orElse(marked);
        if (owner != Owner.HELM && owner != Owner.UPSHIFT) {
            return owner;
        }
        Optional<Owner> ofCrds = ownCrds()
                .map(Crd::owner)
                .filter(other -> other.isGitOps() || (other == Owner.TERRAFORM && named.isEmpty()))
                .findFirst();
        if (ofCrds.isPresent()) {
            return ofCrds.get();
        }
        // Upshift must not replace a release in which the component is only a part of another chart.
        boolean ours = history()
                .flatMap(ReleaseHistory::deployed)
                .map(Revision::chart)
                .filter(name -> name.equals(choice.chartName()))
                .isPresent();
        if (!ours && marked == Owner.HELM && choice.controller().isPresent()) {
            draft.relyOn(Source.Type.INSTALLATIONS, Source.Type.RELEASE_HISTORY);
        }
        return ours ? Owner.HELM : Owner.OPERATOR;
    }

    private Optional<ReleaseHistory> history() {
        ControllerState state = draft.index().controllers();
        return state.installationOf(installed.object())
                .map(Installation::release)
                .flatMap(state::release);
    }

    private Optional<Chart> chartOf(Version to) {
        Optional<ControllerReleases.Controller> controller = choice.controller();
        String named = to.isPrerelease() ? null : choice.source().versions().get(to);
        Optional<String> version =
                Optional.ofNullable(named).or(() -> controller.map(known -> known.chartVersionOf(to)));
        return Optional.ofNullable(choice.source().repository())
                .or(() -> controller.map(ControllerReleases.Controller::repository))
                .flatMap(repository -> version.map(number -> new Chart(repository, choice.chartName(), number, to)));
    }

    private Optional<Chart> crdChartOf(Chart chart) {
        return choice.controller()
                .map(ControllerReleases.Controller::crdChart)
                .map(name -> new Chart(chart.repository(), name, chart.version(), chart.appVersion()));
    }

    private List<String> crdGroups() {
        return choice.controller().map(ControllerReleases.Controller::crdGroups).orElse(List.of());
    }

    private Stream<Crd> ownCrds() {
        List<String> shared = choice.controller()
                .map(ControllerReleases.Controller::sharedCrdGroups)
                .orElse(List.of());
        return draft.index().controllers().crds().stream()
                .filter(crd -> crdGroups().contains(crd.group()) && !shared.contains(crd.group()));
    }

    private Action crds(Chart chart, ObjectRef mainRelease) {
        Chart own = crdChartOf(chart).orElse(null);
        if (own == null) {
            return new ControllerChange.UpgradeCrds(installed.id(), chart, null, crdGroups());
        }
        RequiredSources.requireNone(draft.index().details().unreadOf(Source.Type.CRDS));
        ObjectRef release = ownCrds()
                .flatMap(crd -> Stream.ofNullable(crd.release()))
                .findFirst()
                .orElse(ReleaseHistory.refOf(requireNonNull(mainRelease.namespace()), own.name()));
        Optional<ReleaseHistory> history = draft.index().controllers().release(release);
        history.flatMap(ReleaseHistory::heldByOthers).ifPresent(draft::note);
        history.flatMap(ReleaseHistory::latest)
                .filter(revision -> !revision.chart().equals(own.name()))
                .ifPresent(revision -> draft.note(Finding.blocker(RuleId.CRDS_OWNED_ELSEWHERE)
                        .about(release)
                        .saying(
                                "The CRDs of %s belong to %s, whose chart is %s and not %s."
                                        .formatted(
                                                installed.component().title(), release, revision.chart(), own.name()),
                                "Upgrade it with the tool that installed it, and name that tool as the owner of "
                                        + installed.object() + " in the settings.")));
        return new ControllerChange.UpgradeCrds(installed.id(), own, release, crdGroups());
    }

    /** The paths of the release's values that would keep the old image running. */
    private List<String> imagePins() {
        List<String> paths = choice.charts().imageValues();
        return history().flatMap(ReleaseHistory::deployed).stream()
                .flatMap(revision -> revision.imageValues().stream())
                .filter(paths::contains)
                .toList();
    }

    private List<String> pinsToDrop(ReleaseHistory history) {
        List<String> pins = imagePins();
        Consent consent = new Consent(Consent.Kind.UNPIN_IMAGE, installed.id());
        if (!pins.isEmpty() && !draft.grants(consent)) {
            draft.note(Finding.blocker(RuleId.IMAGE_PINNED)
                    .about(history.release())
                    .saying(
                            "The values of " + history.release() + " set " + Words.list(pins)
                                    + ", so the old image would keep running with the new chart version.",
                            "Remove that from your Helm values, or let Upshift omit it with " + consent + "."));
        }
        return pins;
    }

    private List<ObjectRef> readyNow() {
        ControllerState state = draft.index().controllers();
        Stream<ObjectRef> ready = Stream.concat(
                state.nodePools().stream().filter(NodePool::ready).map(NodePool::ref),
                state.nodeClasses().stream().filter(NodeClass::ready).map(NodeClass::ref));
        return installed.id().equals(Components.KARPENTER) ? ready.toList() : List.of();
    }
}
