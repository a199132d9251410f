package dev.upshift.plan.planner;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Components;
import dev.upshift.catalog.ControllerReleases;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Source;
import dev.upshift.model.Version;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ControllerState;
import dev.upshift.model.controller.Crd;
import dev.upshift.model.controller.Installation;
import dev.upshift.model.controller.NodeClass;
import dev.upshift.model.controller.NodePool;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Revision;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Goal;
import dev.upshift.policy.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The steps that take a component to one release: by Helm where that is ours to run, otherwise as a handoff. */
record HelmSteps(Installed installed, ReleaseChoice choice, Draft draft) {
    private static final List<String> PIN_KEYS = List.of(".tag", ".digest");

    List<Task> to(Version from, Version to, String reason) {
        String why =
                "Moves %s from %s to %s. %s".formatted(installed.component().title(), from, to, reason);
        Optional<Chart> chart = chartOf(to);
        Owner owner = owner();
        if (chart.isEmpty() || owner != Owner.HELM) {
            return List.of(handoff(
                    owner, to, why + (chart.isEmpty() ? "" : " " + Edits.ownedBy(owner)), edit(owner, to, chart)));
        }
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
                new Task(
                                "crds",
                                crds(chart.get(), history.release()),
                                Estimates.VERIFY,
                                "Helm upgrades no CRD by itself. Backs them up, and takes them from version "
                                        + chart.get().version() + " of the chart.")
                        .endingWayBack("CRDs are never rolled back: deleting one would delete all its objects."),
                new Task(
                                "upgrade",
                                upgrade,
                                Estimates.ADDON,
                                why + " Your values go over the new chart's defaults. If it fails, Helm rolls it back.")
                        .disrupting("The controller's pods are replaced."));
    }

    Task handoff(Owner owner, Version to, String why, List<String> edit) {
        return new Task(
                "upgrade",
                new Action.Handoff(owner, new Goal.ComponentAt(installed.id(), to), edit),
                Estimates.ADDON,
                why);
    }

    /** Helm, if the release is ours to upgrade. */
    Owner owner() {
        Survey survey = draft.survey();
        Optional<ObjectRef> release =
                survey.controllers().installationOf(installed.object()).map(Installation::release);
        Owner marked = survey.workload(installed.object()).map(Workload::owner).orElse(Owner.OPERATOR);
        Owner owner = survey.settings()
                .ownerOf(installed.object())
                .or(() -> release.flatMap(survey.settings()::ownerOf))
                .orElse(marked);
        if (owner != Owner.HELM && owner != Owner.UPSHIFT) {
            return owner;
        }
        Optional<Owner> ofCrds = ownCrds()
                .map(Crd::owner)
                .filter(other -> other == Owner.ARGO_CD || other == Owner.FLUX)
                .findFirst();
        if (ofCrds.isPresent()) {
            return ofCrds.get();
        }
        // A release that is only a part of some other chart is not ours to replace.
        boolean ours = history()
                .flatMap(ReleaseHistory::deployed)
                .map(Revision::chart)
                .filter(name -> name.equals(chartName()))
                .isPresent();
        if (!ours && marked == Owner.HELM && choice.controller().isPresent()) {
            draft.relyOn(Source.Type.INSTALLATIONS, Source.Type.RELEASE_HISTORY);
        }
        return ours ? Owner.HELM : Owner.OPERATOR;
    }

    private Optional<ReleaseHistory> history() {
        ControllerState state = draft.survey().controllers();
        return state.installationOf(installed.object())
                .map(Installation::release)
                .flatMap(state::release);
    }

    private String chartName() {
        return Optional.ofNullable(choice.source().chart())
                .or(() -> choice.controller().map(ControllerReleases.Controller::chart))
                .orElseGet(() ->
                        installed.component().charts().stream().findFirst().orElse(installed.id()));
    }

    private Optional<Chart> chartOf(Version to) {
        Optional<ControllerReleases.Controller> controller = choice.controller();
        Optional<String> version = Optional.ofNullable(
                        choice.source().versions().get(to))
                .filter(unused -> !to.isPrerelease())
                .or(() -> controller.map(known -> known.chartVersionOf(to)));
        return Optional.ofNullable(choice.source().repository())
                .or(() -> controller.map(ControllerReleases.Controller::repository))
                .flatMap(repository -> version.map(number -> new Chart(repository, chartName(), number, to)));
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
        return draft.survey().controllers().crds().stream()
                .filter(crd -> crdGroups().contains(crd.group()));
    }

    private Action crds(Chart chart, ObjectRef mainRelease) {
        Chart own = crdChartOf(chart).orElse(null);
        if (own == null) {
            return new ControllerChange.UpgradeCrds(installed.id(), chart, null, crdGroups());
        }
        Evidence.requireNone(draft.survey().surroundings().unreadOf(Source.Type.CRDS));
        ObjectRef release = ownCrds()
                .flatMap(crd -> Stream.ofNullable(crd.release()))
                .findFirst()
                .orElse(ReleaseHistory.refOf(requireNonNull(mainRelease.namespace()), own.name()));
        Optional<ReleaseHistory> history = draft.survey().controllers().release(release);
        history.flatMap(ReleaseHistory::heldByOthers).ifPresent(draft::note);
        history.flatMap(ReleaseHistory::latest)
                .filter(revision -> !revision.chart().equals(own.name()))
                .ifPresent(revision -> draft.note(Finding.blocker("crds-owned-elsewhere")
                        .about(release)
                        .saying(
                                "The CRDs of %s belong to %s, whose chart is %s and not %s."
                                        .formatted(
                                                installed.component().title(), release, revision.chart(), own.name()),
                                "Upgrade it as it was installed, and name its owner for " + installed.object()
                                        + " in the settings.")));
        return new ControllerChange.UpgradeCrds(installed.id(), own, release, crdGroups());
    }

    private List<String> pinsToDrop(ReleaseHistory history) {
        String image = choice.controller()
                .map(ControllerReleases.Controller::imageValue)
                .orElse("image");
        List<String> pins = history.deployed().stream()
                .flatMap(revision -> revision.imageValues().stream())
                .filter(path -> PIN_KEYS.stream().anyMatch(key -> path.equals(image + key)))
                .toList();
        Consent consent = new Consent(Consent.Kind.UNPIN_IMAGE, installed.id());
        if (!pins.isEmpty() && !draft.consents().grants(consent)) {
            draft.note(Finding.blocker("image-pinned")
                    .about(history.release())
                    .saying(
                            "The values of " + history.release() + " set " + Prose.all(pins)
                                    + ", so the old image would run under the new chart's number.",
                            "Take that out of your values, or have it left out with " + consent + "."));
        }
        return pins;
    }

    private List<ObjectRef> readyNow() {
        ControllerState state = draft.survey().controllers();
        return !installed.id().equals(Components.KARPENTER)
                ? List.of()
                : Stream.concat(
                                state.nodePools().stream()
                                        .filter(NodePool::ready)
                                        .map(NodePool::ref),
                                state.nodeClasses().stream()
                                        .filter(NodeClass::ready)
                                        .map(NodeClass::ref))
                        .toList();
    }

    private List<String> edit(Owner owner, Version to, Optional<Chart> known) {
        if (known.isEmpty()) {
            return List.of(
                    "Upgrade " + installed.component().title() + " (" + installed.object() + ") to " + to
                            + ", or a later patch. Its upgrade guide may ask for stops on the way.",
                    "To have Upshift run Helm for it, name its chart and version under charts." + installed.id()
                            + " in the settings.");
        }
        Chart chart = known.get();
        String field = switch (owner) {
            case ARGO_CD -> "spec.source.targetRevision: " + chart.version();
            case FLUX -> "spec.chart.spec.version: " + chart.version();
            case TERRAFORM -> "version = \"" + chart.version() + "\"";
            default -> "version: " + chart.version();
        };
        List<String> lines = new ArrayList<>();
        crdChartOf(chart)
                .ifPresentOrElse(
                        crds -> lines.addAll(List.of(
                                "First, where the chart " + crds.name() + " is named (add it if it is not), set:",
                                "  " + field)),
                        () -> lines.addAll(List.of(
                                "First see to the CRDs, which Helm does not upgrade:",
                                "  helm show crds " + String.join(" ", chart.asArguments())
                                        + " | kubectl apply --server-side --force-conflicts -f -")));
        lines.addAll(List.of(
                "Then, where the chart " + chart.name() + " is named for " + installed.object() + ", set:",
                "  " + field,
                "Take any image tag or digest out of its values, and never use --reuse-values.",
                Edits.deliver(owner)));
        return List.copyOf(lines);
    }
}
