package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.release.NodegroupAmi;
import dev.upshift.model.release.WantedImage;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.IndexedNodes;
import java.util.Optional;
import java.util.regex.Pattern;

/** Picks the AMI that a node group gets at its present Kubernetes version, or says why there is none. */
final class PatchImages {
    private static final Pattern BOTTLEROCKET_RELEASE = Pattern.compile("\\d+\\.\\d+\\.\\d+-\\p{XDigit}+");

    private final Draft draft;
    private final PatchOptions options;
    private final NodeImages images;

    PatchImages(Draft draft, PatchOptions options) {
        this.draft = draft;
        this.options = options;
        images = new NodeImages(draft);
    }

    /** Empty, with a finding that gives the reason, if the node group cannot be patched. */
    Optional<NodeImage> of(Nodegroup group, IndexedNodes nodes) {
        KubeVersion version = nodes.oldest();
        if (!version.equals(nodes.newest())) {
            return leave(
                    group,
                    "Node group %s is partly at %s and partly at %s, so an update of its Kubernetes version is unfinished."
                            .formatted(group.name(), version, nodes.newest()),
                    "Finish it with 'upshift plan upgrade --to " + draft.to()
                            + "', which also gives it the newest AMI.");
        }
        if (!group.amiType().isCustom()) {
            return release(group, version).flatMap(release -> images.next(group, version, () -> release));
        }
        if (options.amiRelease() != null) {
            return leave(
                    group,
                    "Node group " + group.name() + " has a custom AMI, so it cannot take an AMI release of EKS.",
                    "Use --nodegroup to name only the node groups that the release is for.");
        }
        return images.next(group, version)
                .or(() -> leave(
                        group,
                        "Node group %s has a custom AMI, and the settings name no AMI for %s."
                                .formatted(group.name(), version),
                        "Under nodegroups.%s.images in the settings, add \"%s\": {ami: ID} or \"%s\": {launchTemplateVersion: N}."
                                .formatted(group.name(), version, version)));
    }

    private Optional<String> release(Nodegroup group, KubeVersion version) {
        Optional<String> named = Optional.ofNullable(options.amiRelease())
                .or(() -> draft.index().pins().imageOf(group.amiType(), group.name()));
        if (named.isPresent()) {
            return checked(group, version, named.get());
        }
        if (draft.index().options().release() != null) {
            return leave(
                    group,
                    "The release file pins no AMI for node group " + group.name() + ".",
                    "Add " + group.amiType()
                            + " under nodeImages in the file, or leave out --release to get the newest AMI.");
        }
        return draft.snapshot()
                .offerings()
                .newestRelease(group.amiType(), version)
                // AWS may recommend an older release again, after it has withdrawn a newer one.
                .map(newest -> new WantedImage(newest, null).isOlderThanThatOf(group) ? group.releaseVersion() : newest)
                .or(() -> withoutNewest(group, version));
    }

    private Optional<String> withoutNewest(Nodegroup group, KubeVersion version) {
        String unknown = "the newest %s release for %s, so it cannot tell whether node group %s needs a patch."
                .formatted(group.amiType(), version, group.name());
        String name = "name the release with --nodegroup " + group.name() + " --ami-release RELEASE.";
        return draft.snapshot().wasRead(Source.Type.AMI_RELEASES)
                ? leave(group, "Upshift knows of no public SSM parameter with " + unknown, "Look it up, and " + name)
                : refuse(group, "Upshift could not read " + unknown, "Allow ssm:GetParameter, or " + name);
    }

    private Optional<String> checked(Nodegroup group, KubeVersion version, String release) {
        if (!suits(release, group.amiType(), version)) {
            return leave(
                    group,
                    "%s is not a release of %s for Kubernetes %s, which node group %s runs. Its present release is %s."
                            .formatted(release, group.amiType(), version, group.name(), group.releaseVersion()),
                    "Name a release of that kind, or use --nodegroup to leave this node group out. To change its Kubernetes version, use 'upshift plan upgrade'.");
        }
        if (new WantedImage(release, null).isOlderThanThatOf(group)) {
            return refuse(
                    group,
                    "Node group %s has the AMI release %s, which is newer than %s. Patching never downgrades an AMI."
                            .formatted(group.name(), group.releaseVersion(), release),
                    "Name a later release, or use --nodegroup to leave this node group out.");
        }
        return Optional.of(release);
    }

    /** Bottlerocket has its own version numbers. Every other release begins with its Kubernetes version, and ends with a date. */
    private static boolean suits(String release, AmiType type, KubeVersion version) {
        boolean dated = NodegroupAmi.dateOf(release).isPresent();
        if (type.isBottlerocket()) {
            return !dated && BOTTLEROCKET_RELEASE.matcher(release).matches();
        }
        return dated && release.startsWith(version + (type.family().equals("WINDOWS") ? "-" : "."));
    }

    /** One node group that cannot be patched does not keep the others from it, unless the user asked for that one. */
    private <T> Optional<T> leave(Nodegroup group, String why, String fix) {
        if (options.isExplicit()) {
            return refuse(group, why, fix);
        }
        draft.note(Finding.warning(RuleId.NODES_NOT_PATCHED)
                .about(group.ref())
                .saying(why + " This plan leaves the node group as it is.", fix));
        return Optional.empty();
    }

    private <T> Optional<T> refuse(Nodegroup group, String why, String fix) {
        draft.note(Finding.blocker(RuleId.NODES_NOT_PATCHED).about(group.ref()).saying(why, fix));
        return Optional.empty();
    }
}
