package dev.upshift.plan.planner.migration;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.Words;
import dev.upshift.model.aws.AmiType;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.snapshot.SnapshotDetails;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.RequiredSources;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the problems that a replacement node group may have on another operating system or CPU architecture. */
final class BootChanges {

    private BootChanges() {}

    static List<Finding> of(Draft draft, Nodegroup old, Nodegroup next) {
        List<Finding> found = new ArrayList<>();
        boolean otherSystem = !next.amiType().isCustom()
                && !next.amiType().family().equals(old.amiType().family());
        TemplateDetail detail = otherSystem ? detailOf(next, draft.index().details()) : null;
        if (detail != null) {
            userData(old, next.amiType(), detail).ifPresent(found::add);
        }
        Integer hopLimit = detail == null ? null : detail.hopLimit();
        if (otherSystem && next.amiType().family().equals("AL2023") && hopLimit == null) {
            found.add(Finding.warning(RuleId.METADATA_HOP_LIMIT)
                    .about(old.ref())
                    .saying(
                            "AL2023 nodes may get a metadata hop limit of 1, which cuts pods off from the node's credentials, Region and VPC.",
                            "Give each pod that uses the node's IAM role a role of its own, and"
                                    + " set the Region and VPC ID on the load balancer controller. Or set"
                                    + " HttpPutResponseHopLimit to 2 in a launch template."));
        }
        String architecture = next.amiType().architecture().orElse(null);
        if (architecture != null
                && !old.amiType().architecture().orElse(architecture).equals(architecture)) {
            found.add(Finding.warning(RuleId.ARCHITECTURE_DIFFERS)
                    .about(old.ref())
                    .saying(
                            "The replacement for node group " + old.name() + " uses the " + architecture
                                    + " architecture, which differs from that of the old nodes.",
                            "Check that every image that runs there is built for " + architecture + "."));
        }
        return found;
    }

    private static @Nullable TemplateDetail detailOf(Nodegroup group, SnapshotDetails details) {
        if (group.launchTemplate() == null) {
            return null;
        }
        RequiredSources.requireNone(details.unreadOf(Source.Type.TEMPLATE_DETAILS));
        return details.templates().stream()
                .filter(detail -> detail.template().equals(group.launchTemplate()))
                .findFirst()
                .orElse(null);
    }

    private static Optional<Finding> userData(Nodegroup old, AmiType system, TemplateDetail detail) {
        TemplateDetail.UserData kind = detail.userData();
        String whose = "The user data of version %d of launch template %s"
                .formatted(detail.template().version(), detail.template().id());
        String way = " Upshift does not convert user data. Create a new launch template version, and name it"
                + " with 'upshift plan replace-nodegroup --launch-template-version N'.";
        if (kind != TemplateDetail.UserData.NONE && system.isBottlerocket() != (kind == TemplateDetail.UserData.TOML)) {
            return Optional.of(Finding.blocker(RuleId.USER_DATA)
                    .about(old.ref())
                    .saying(
                            whose + " is not in a form that " + system + " reads.",
                            "Bottlerocket takes TOML settings, and AL2023 a MIME archive with a NodeConfig." + way));
        }
        if (!detail.amazonLinux2Only().isEmpty()) {
            return Optional.of(Finding.blocker(RuleId.USER_DATA)
                    .about(old.ref())
                    .saying(
                            whose + " uses " + Words.list(detail.amazonLinux2Only()) + ", which " + system
                                    + " does not have. Its nodes would not join, or would lack those settings.",
                            "On AL2023, nodeadm starts the kubelet, and takes its flags and configuration from a NodeConfig."
                                    + way));
        }
        return kind != TemplateDetail.UserData.SCRIPT
                ? Optional.empty()
                : Optional.of(Finding.warning(RuleId.USER_DATA)
                        .about(old.ref())
                        .saying(
                                whose + " has scripts, which were not written for " + system + ".",
                                "Check the packages and paths that they use. If the new nodes do"
                                        + " not become Ready, no pod is moved."));
    }
}
