package dev.upshift.policy;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.model.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One difference between a cluster and a release.
 *
 * @param runs missing if the cluster lacks it
 * @param pinned missing if the release does
 */
public record ReleaseDeviation(
        Part part,
        ObjectRef object,
        @Nullable ReleaseVersion runs,
        @Nullable ReleaseVersion pinned) {
    public static List<ReleaseDeviation> allOf(CurrentRelease cluster, Release release) {
        Snapshot snapshot = cluster.snapshot();
        Release runs = cluster.release();
        List<ReleaseDeviation> all = new ArrayList<>();
        ReleaseVersion present = ReleaseVersion.of(snapshot.cluster().version());
        release.kubernetes()
                .map(ReleaseVersion::of)
                .ifPresent(pinned -> all.add(
                        new ReleaseDeviation(Part.KUBERNETES, snapshot.cluster().ref(), present, pinned)));
        for (Nodegroup group : snapshot.eks().nodegroups()) {
            ReleaseVersion pinned =
                    release.imageOf(group.amiType(), group.name()).orElse(null);
            Optional.ofNullable(group.releaseVersion())
                    .map(ReleaseVersion::new)
                    .ifPresent(image -> all.add(new ReleaseDeviation(Part.NODE_IMAGE, group.ref(), image, pinned)));
        }
        for (Part part : List.of(Part.ADDON, Part.CONTROLLER, Part.COMPONENT)) {
            Stream.concat(runs.all(part), release.all(part))
                    .map(Release.Entry::name)
                    .distinct()
                    .forEach(name -> all.add(new ReleaseDeviation(
                            part,
                            (part == Part.ADDON ? ObjectKind.ADDON : ObjectKind.COMPONENT).named(name),
                            runs.versionOf(part, name).orElse(null),
                            release.versionOf(part, name).orElse(null))));
        }
        List<Inventory.HelmRelease> apps = cluster.apps();
        apps.forEach(app -> all.add(new ReleaseDeviation(
                Part.APP,
                app.ref(),
                new ReleaseVersion(app.chartVersion()),
                release.appOf(app).orElse(null))));
        release.all(Part.APP)
                .filter(entry -> apps.stream()
                        .noneMatch(app -> entry.name().equals(app.name())
                                || entry.name().equals(app.ref().path())))
                .forEach(entry -> all.add(new ReleaseDeviation(
                        Part.APP, ObjectKind.HELM_RELEASE.named(entry.name()), null, entry.version())));
        return all.stream().filter(one -> one.isKnown(runs, release)).toList();
    }

    private boolean isKnown(Release cluster, Release release) {
        if (runs != null && pinned != null) {
            return !runs.isSameAs(pinned);
        }
        return !(runs == null ? cluster : release).unknown().contains(part);
    }

    public boolean isAhead() {
        return runs != null && pinned != null && pinned.isBefore(runs);
    }

    /** As a sentence. */
    @Override
    public String toString() {
        if (runs == null) {
            return "The release has " + object + " at " + pinned + ", and the cluster lacks it.";
        }
        return object + " is at " + runs
                + (pinned == null ? ", and the release does not name it." : ", and the release pins " + pinned + ".");
    }
}
