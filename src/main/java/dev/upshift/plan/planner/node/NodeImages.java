package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.LaunchTemplateVersion;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Settings;
import dev.upshift.plan.NodeImage;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Picks the AMI or launch template version for each update of a node group. */
public final class NodeImages {
    private final Draft draft;
    private final ClusterIndex index;
    /** The last launch template version that the user named for each node group. A later AMI goes into a copy of it. */
    private final Map<String, Nodegroup.Template> templates = new HashMap<>();
    /** The custom AMI of each node group's last update. */
    private final Map<String, String> amis = new HashMap<>();

    NodeImages(Draft draft) {
        this.draft = draft;
        index = draft.index();
    }

    /** Empty if the node group has a custom AMI and the user has not named the next one. */
    Optional<NodeImage> next(Nodegroup group, KubeVersion version) {
        return next(group, version, () -> release(group, version));
    }

    /** @param release is asked only if the node group has an EKS optimized AMI */
    Optional<NodeImage> next(Nodegroup group, KubeVersion version, Supplier<@Nullable String> release) {
        Settings.ImageChoice choice =
                index.settings().group(group.name()).images().get(version);
        Nodegroup.Template own = templates.getOrDefault(group.name(), group.launchTemplate());
        Nodegroup.Template named = null;
        if (own != null && choice != null && choice.launchTemplateVersion() != null) {
            named = new Nodegroup.Template(own.id(), choice.launchTemplateVersion());
            templates.put(group.name(), named);
        }
        if (!group.amiType().isCustom()) {
            return Optional.of(new NodeImage.EksRelease(release.get(), named));
        }
        if (named != null) {
            index.templateVersion(named)
                    .map(LaunchTemplateVersion::imageId)
                    .ifPresent(ami -> requireNew(group, ami, version));
            return Optional.of(new NodeImage.CustomTemplate(named));
        }
        if (own == null || choice == null || choice.ami() == null) {
            return Optional.empty();
        }
        requireNew(group, choice.ami(), version);
        return Optional.of(new NodeImage.CustomAmi(choice.ami(), own));
    }

    private @Nullable String release(Nodegroup group, KubeVersion version) {
        KubeVersion last = draft.catalog().calendar().lastAmazonLinux2();
        if (group.amiType().isAmazonLinux2() && version.isAfter(last)) {
            draft.note(Finding.blocker(RuleId.AMAZON_LINUX_2)
                    .at(last.next())
                    .about(group.ref())
                    .saying(
                            "Node group %s runs Amazon Linux 2 (%s), for which EKS has no AMI after %s."
                                    .formatted(group.name(), group.amiType(), last),
                            ("A node group's AMI type cannot be changed. Add --replace-nodegroup %s to"
                                            + " have this plan replace it with an equivalent AL2023 node group, or first"
                                            + " use 'upshift plan replace-nodegroup'.")
                                    .formatted(group.name())));
            return null;
        }
        return releaseOf(draft, group.amiType(), version, group.name());
    }

    /** Returns null, and notes a warning, if no AMI release could be read. */
    public static @Nullable String releaseOf(Draft draft, AmiType type, KubeVersion version, String group) {
        Optional<String> pinned =
                version.equals(draft.to()) ? draft.index().pins().imageOf(type, group) : Optional.empty();
        Optional<String> release = pinned.or(() -> draft.snapshot().offerings().newestRelease(type, version));
        if (release.isEmpty()) {
            draft.note(
                    Finding.warning(RuleId.AMI_NOT_PINNED)
                            .at(version)
                            .about(NodeSet.nodegroup(group).ref())
                            .saying(
                                    "No %s release could be read for %s, so node group %s gets EKS's newest AMI."
                                            .formatted(type, version, group),
                                    draft.snapshot().wasRead(Source.Type.AMI_RELEASES)
                                            ? "Upshift knows of no public SSM parameter with this release. If the AMI must be the one that you tested, pin it in a release file."
                                            : "Releases come from EKS's public SSM parameters: check that ssm:GetParameter is allowed."));
        }
        return release.orElse(null);
    }

    /**
     * An AMI has one kubelet version, so the previous update's AMI cannot be used again. The node group's current AMI
     * can be: after a failed update, some nodes have it and others do not.
     */
    private void requireNew(Nodegroup group, String ami, KubeVersion version) {
        String before = amis.put(group.name(), ami);
        boolean present = before == null && ami.equals(group.releaseVersion()) && version.isAfter(index.version());
        if (present || ami.equals(before)) {
            draft.note(Finding.blocker(RuleId.CUSTOM_AMI_UNCHANGED)
                    .at(version)
                    .about(group.ref())
                    .keyedBy(version.toString())
                    .saying(
                            ("The settings update node group %s to %s with %s, the AMI that it already"
                                            + " has by then, so its kubelet version would not change.")
                                    .formatted(group.name(), version, ami),
                            "Name an AMI with kubelet %s under nodegroups.%s.images."
                                    .formatted(version, group.name())));
        }
    }
}
