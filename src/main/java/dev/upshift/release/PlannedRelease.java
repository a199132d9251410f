package dev.upshift.release;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Works out the versions that a cluster runs before and after a plan. */
public final class PlannedRelease {
    private PlannedRelease() {}

    /** A plan from before releases existed knows only its Kubernetes version and its add-ons. */
    public static Release before(Plan plan) {
        Origin origin = plan.origin();
        Stream<Release.Entry> addons = origin.addons().stream()
                .flatMap(addon -> Stream.ofNullable(addon.version())
                        .map(version -> new Release.Entry(Part.ADDON, addon.name(), ReleaseVersion.of(version))));
        List<Release.Entry> recorded =
                Stream.concat(Stream.of(kubernetes(origin.version())), addons).toList();
        return origin.runs() != null ? origin.runs() : new Release(null, recorded, List.of());
    }

    public static Release after(Plan plan) {
        Release before = before(plan);
        Map<List<Object>, Release.Entry> entries = new HashMap<>();
        Consumer<Release.Entry> put = entry -> entries.put(List.of(entry.part(), entry.name()), entry);
        before.entries().forEach(put);
        put.accept(kubernetes(plan.to()));
        for (Step step : plan.steps()) {
            step.upgrades()
                    .ifPresent(goal -> put.accept(new Release.Entry(
                            Part.CONTROLLER,
                            goal.name(),
                            new ReleaseVersion(goal.version().bare()))));
            if (step.action().aim().orElse(null) instanceof Goal.AddonAt addon) {
                put.accept(new Release.Entry(Part.ADDON, addon.name(), ReleaseVersion.of(addon.version())));
            } else if (step.action() instanceof Action.Handoff handoff && handoff.goal() instanceof Goal.AppAt app) {
                boolean byPath =
                        before.versionOf(Part.APP, app.release().path()).isPresent();
                put.accept(new Release.Entry(
                        Part.APP, byPath ? app.release().path() : app.release().name(), app.version()));
            }
        }
        imageEntries(plan, before).forEach(put);
        return new Release(null, List.copyOf(entries.values()), before.unknown());
    }

    /** A new AMI stands for its AMI type only if no node group of that type keeps its old one. */
    private static Stream<Release.Entry> imageEntries(Plan plan, Release before) {
        Map<String, ReleaseVersion> images = new HashMap<>();
        for (Step step : plan.steps()) {
            if (step.action() instanceof Action.RollNodegroup update) {
                images.put(update.name(), imageOf(update));
            } else if (step.action() instanceof Action.Handoff manual
                    && manual.goal() instanceof Goal.ImageAt goal
                    && goal.image().release() != null) {
                images.put(goal.nodegroup(), new ReleaseVersion(goal.image().release()));
            }
        }
        List<Origin.Group> groups = plan.origin().nodegroups();
        return groups.stream()
                .flatMap(group -> Stream.ofNullable(images.get(group.name())).map(image -> {
                    String own = Release.imageName(group.amiType(), group.name());
                    boolean leavesOthers = plan.operation() == Plan.Operation.NODES
                            && groups.stream()
                                    .anyMatch(other -> other.amiType().equals(group.amiType())
                                            && !images.containsKey(other.name()));
                    return new Release.Entry(
                            Part.NODE_IMAGE,
                            (leavesOthers
                                            || before.versionOf(Part.NODE_IMAGE, own)
                                                    .isPresent())
                                    ? own
                                    : group.amiType().name(),
                            image);
                }));
    }

    private static ReleaseVersion imageOf(Action.RollNodegroup update) {
        if (update.image() instanceof NodeImage.CustomAmi custom) {
            return new ReleaseVersion(custom.ami());
        }
        if (update.image() instanceof NodeImage.CustomTemplate custom) {
            return new ReleaseVersion("template-version-" + custom.template().version());
        }
        return new ReleaseVersion(Objects.requireNonNullElse(
                ((NodeImage.EksRelease) update.image()).release(), "newest-for-" + update.to()));
    }

    private static Release.Entry kubernetes(KubeVersion version) {
        return new Release.Entry(Part.KUBERNETES, Release.KUBERNETES, ReleaseVersion.of(version));
    }
}
