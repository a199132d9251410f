package dev.upshift.policy;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.kube.NodeSet;
import java.util.List;
import java.util.Optional;

/** Finds nodes that lose access because EKS removes a role from {@code aws-auth} with its last managed node group. */
public final class NodeRoles {
    private NodeRoles() {}

    /** A blocker if other instances would lose access to the cluster. That includes one whose role is unknown. */
    public static Optional<Finding> beforeDeleting(
            GroupDetail group, List<GroupDetail> remaining, List<String> mapped, List<Machine> machines) {
        String role = withoutPath(group.nodeRole());
        if (mapped.stream().map(NodeRoles::withoutPath).noneMatch(role::equals)
                || remaining.stream()
                        .anyMatch(other -> withoutPath(other.nodeRole()).equals(role))) {
            return Optional.empty();
        }
        List<Machine> users = machines.stream()
                .filter(machine ->
                        machine.role() == null || withoutPath(machine.role()).equals(role))
                .toList();
        if (users.isEmpty()) {
            return Optional.empty();
        }
        boolean certain = users.stream().anyMatch(machine -> machine.role() != null);
        String use = certain ? "use" : "may use";
        String hint = certain ? "" : " With iam:GetInstanceProfile, Upshift can tell which role they have.";
        return Optional.of(Finding.blocker(RuleId.NODE_ROLE_SHARED)
                .about(NodeSet.nodegroup(group.nodegroup()).ref())
                .saying(
                        "Deleting node group %s removes the role %s from aws-auth. Other nodes %s it (%d, such as %s), and would become NotReady."
                                .formatted(
                                        group.nodegroup(),
                                        group.nodeRole(),
                                        use,
                                        users.size(),
                                        users.get(0).id()),
                        "Give them a role of their own, or keep an empty managed node group with this role." + hint));
    }

    /** aws-auth has roles without their paths. */
    private static String withoutPath(String arn) {
        return arn.replaceFirst(":role/.*/", ":role/");
    }
}
