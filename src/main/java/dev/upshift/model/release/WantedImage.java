package dev.upshift.model.release;

import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a managed node group must report after an update that keeps its Kubernetes version. Its kubelets may not change
 * in such an update, so they cannot show whether it is done.
 *
 * @param release an AMI release, which any later release also meets, or the id of a custom AMI
 */
public record WantedImage(
        @Nullable String release, @Nullable Long launchTemplateVersion) {
    /**
     * Empty if the node group's nodes have this image. Otherwise, a sentence that says what they have.
     *
     * @param updates may include those of other subjects
     */
    public Optional<String> shortfallIn(Nodegroup group, List<Update> updates) {
        if (lacksRelease(group)) {
            return Optional.of(
                    "Node group %s has the AMI %s, not %s.".formatted(group.name(), group.releaseVersion(), release));
        }
        if (launchTemplateVersion != null && !launchTemplateVersion.equals(templateVersionOf(group))) {
            return Optional.of("Node group %s uses version %d of its launch template, not version %d."
                    .formatted(group.name(), templateVersionOf(group), launchTemplateVersion));
        }
        if (isOlderThanThatOf(group)) {
            return Optional.empty();
        }
        // AWS does not say what a node group reports after a failed update. It may be the AMI that only some nodes got.
        return updates.stream()
                .filter(update -> update.subject().equals(UpdateSubject.nodegroup(group.name()))
                        && update.type() == Update.Type.VERSION_UPDATE)
                .reduce((earlier, later) -> later.createdAt().isBefore(earlier.createdAt()) ? earlier : later)
                .filter(last -> last.hasFailed() && reports(group, last.params()))
                .map(last -> "Update %s of node group %s failed, so some nodes may still have the previous AMI."
                        .formatted(last.id(), group.name()));
    }

    public boolean isOlderThanThatOf(Nodegroup group) {
        return isBefore(release, group.releaseVersion());
    }

    private boolean lacksRelease(Nodegroup group) {
        return release != null && !release.equals(group.releaseVersion()) && !isOlderThanThatOf(group);
    }

    private static boolean isBefore(@Nullable String one, @Nullable String other) {
        return one != null && other != null && new ReleaseVersion(one).isBefore(new ReleaseVersion(other));
    }

    private static boolean reports(Nodegroup group, Update.Params params) {
        return (params.version() == null || params.version().equals(group.version()))
                && (params.releaseVersion() == null || params.releaseVersion().equals(group.releaseVersion()))
                && (params.launchTemplateVersion() == null
                        || params.launchTemplateVersion().equals(templateVersionOf(group)));
    }

    private static @Nullable Long templateVersionOf(Nodegroup group) {
        return Optional.ofNullable(group.launchTemplate())
                .map(Nodegroup.Template::version)
                .orElse(null);
    }

    @Override
    public String toString() {
        return Stream.concat(
                        Stream.ofNullable(release).map(name -> "AMI " + name),
                        Stream.ofNullable(launchTemplateVersion).map(version -> "launch template version " + version))
                .collect(Collectors.joining(" and "));
    }
}
