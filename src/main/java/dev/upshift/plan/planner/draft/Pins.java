package dev.upshift.plan.planner.draft;

import static java.util.Objects.requireNonNull;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Version;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.policy.ReleaseDeviation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The versions that a release file pins as the plan's result. Without a release file there are none. */
public record Pins(Release release) {

    public static Pins of(PlanOptions options) {
        return new Pins(Objects.requireNonNullElse(options.release(), Release.NOTHING));
    }

    /** The release file's add-on versions override the pins in the settings. */
    public PlanInputs over(PlanInputs inputs, Snapshot snapshot, Catalog catalog) {
        Settings settings = inputs.settings();
        Map<String, Version> builds = new HashMap<>(settings.addons().pins());
        new CurrentRelease(snapshot, catalog)
                .release()
                .all(Part.ADDON)
                .forEach(addon -> release.versionOf(Part.ADDON, addon.name())
                        .flatMap(ReleaseVersion::asVersion)
                        .ifPresent(offered -> builds.put(addon.name(), offered)));
        Settings pinned =
                settings.withAddons(new Settings.Addons(settings.addons().builds(), builds));
        return new PlanInputs(pinned, inputs.consents(), inputs.today(), inputs.options());
    }

    /** An upgrade never downgrades, so a cluster that runs newer versions than the release file is refused. */
    public void requireReachable(Snapshot snapshot, Catalog catalog) {
        List<Finding> ahead = deviations(snapshot, catalog)
                .filter(ReleaseDeviation::isAhead)
                .map(deviation -> Finding.blocker(RuleId.RELEASE_BEHIND)
                        .about(deviation.object())
                        .saying(deviation.toString(), "Use a later release file, or remove this entry from it."))
                .toList();
        if (!ahead.isEmpty()) {
            String message = snapshot.cluster().name()
                    + " runs newer versions than the release file, and an upgrade never downgrades anything.";
            throw PlanRefusals.blocked(message, "", ahead);
        }
    }

    public Optional<String> imageOf(AmiType type, String nodegroup) {
        return type.isCustom()
                ? Optional.empty()
                : release.imageOf(type, nodegroup).map(ReleaseVersion::text);
    }

    public boolean wantsNewImage(Nodegroup group) {
        return imageOf(group.amiType(), group.name())
                .filter(image -> !image.equals(group.releaseVersion()))
                .isPresent();
    }

    public Optional<Version> componentOf(String id) {
        return release.versionOf(Part.CONTROLLER, id).flatMap(tag -> Version.tryParse(tag.bare()));
    }

    /** A release does not say where an app's chart comes from, or how it is deployed. */
    public List<TaskChain> apps(Draft draft) {
        return deviations(draft.snapshot(), draft.catalog())
                .filter(app -> app.part() == Part.APP && app.runs() != null && app.pinned() != null)
                .map(app -> {
                    Owner owner = draft.settings()
                            .ownerOf(app.object())
                            .orElseGet(() -> markedOwnerOf(app.object(), draft.snapshot()));
                    List<String> edit = instructions(app, owner, draft.snapshot());
                    Action upgrade =
                            new Action.Handoff(owner, new Goal.AppAt(app.object(), requireNonNull(app.pinned())), edit);
                    return TaskChain.of(Task.of("app/" + app.object().path(), upgrade, Estimates.ADDON)
                            .because(app.toString()));
                })
                .toList();
    }

    /** A snapshot does not list the objects of a release, but charts label their pods with the release's name. */
    private static Owner markedOwnerOf(ObjectRef release, Snapshot snapshot) {
        return snapshot.kubernetes().workloads().stream()
                .filter(workload -> workload.namespace().equals(release.namespace())
                        && Stream.of("app.kubernetes.io/instance", "release")
                                .map(workload.podLabels()::get)
                                .anyMatch(release.name()::equals))
                .map(Workload::owner)
                .filter(owner -> owner == Owner.TERRAFORM || owner == Owner.FLUX)
                .findFirst()
                .orElse(Owner.HELM);
    }

    private static List<String> instructions(ReleaseDeviation app, Owner owner, Snapshot snapshot) {
        String version = requireNonNull(app.pinned()).text();
        if (owner != Owner.HELM) {
            return List.of(
                    "Set the chart version of the Helm release " + app.object().path() + " to " + version + ".",
                    ManualStepInstructions.deliver(owner));
        }
        HelmCommands helm = new HelmCommands(snapshot);
        String chart = HelmCommands.locate(null, app.object().name(), version);
        return Stream.of(List.of(HelmCommands.SET_CHART), helm.opening(), helm.upgrade(app.object(), chart))
                .flatMap(List::stream)
                .toList();
    }

    /** Returns the differences from the release file that remain after the plan is applied. */
    public Stream<Finding> shortfalls(Draft draft) {
        List<ObjectRef> updatedToPin = draft.steps().stream()
                .flatMap(step -> updatedToPin(step.action(), draft.snapshot()).stream())
                .toList();
        return deviations(draft.snapshot(), draft.catalog())
                .filter(deviation -> deviation.runs() == null
                        || (deviation.part() == Part.NODE_IMAGE
                                && deviation.pinned() != null
                                && !updatedToPin.contains(deviation.object())))
                .map(deviation -> Finding.warning(RuleId.RELEASE_DRIFT)
                        .about(deviation.object())
                        .saying(
                                deviation + " This plan does not fix that difference.",
                                "Make the change yourself. 'upshift verify --release' shows the"
                                        + " remaining differences."));
    }

    /** Returns the node group that the action updates to its pinned AMI. */
    private Optional<ObjectRef> updatedToPin(Action action, Snapshot snapshot) {
        if (!(action instanceof Action.RollNodegroup update)) {
            return Optional.empty();
        }
        String image = update.image() instanceof NodeImage.EksRelease eks ? eks.release() : null;
        String ami = update.image() instanceof NodeImage.CustomAmi custom ? custom.ami() : image;
        return snapshot.eks()
                .nodegroup(update.name())
                .filter(group -> release.imageOf(group.amiType(), group.name())
                        .filter(pin -> pin.text().equals(ami))
                        .isPresent())
                .map(Nodegroup::ref);
    }

    private Stream<ReleaseDeviation> deviations(Snapshot snapshot, Catalog catalog) {
        return release.entries().isEmpty()
                ? Stream.empty()
                : ReleaseDeviation.allOf(new CurrentRelease(snapshot, catalog), release).stream();
    }
}
