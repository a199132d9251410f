package dev.upshift.sandbox.eks;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.ec2.Machine;
import dev.upshift.model.aws.ec2.ScalingGroupSettings;
import dev.upshift.model.aws.ec2.SelfManagedGroup;
import dev.upshift.model.aws.ec2.TemplateDetail;
import dev.upshift.model.kube.Node;
import dev.upshift.model.snapshot.SnapshotDetails;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a sandbox's account other than its cluster, node groups and add-ons.
 *
 * @param machines those in no Auto Scaling group
 * @param changes groups and profiles that are being created or deleted
 */
public record AccountResources(
        List<GroupDetail> groups,
        List<TemplateDetail> templates,
        List<Machine> machines,
        List<Fleet> fleets,
        List<Change> changes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, VpcCni.Pool> pools,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ScalingGroupSettings> scalingGroups,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> staleSizes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Instant> pendingReservations) {
    static final AccountResources NONE = ofNodegroups(List.of(), List.of());

    static AccountResources ofNodegroups(List<GroupDetail> groups, List<TemplateDetail> templates) {
        return new AccountResources(
                groups, templates, List.of(), List.of(), List.of(), Map.of(), List.of(), Map.of(), Map.of());
    }

    /**
     * A self-managed Auto Scaling group.
     *
     * @param like an example of the nodes that it launches
     * @param booting when each instance that has yet to join was launched
     */
    record Fleet(SelfManagedGroup group, @Nullable String role, Node like, Map<String, Instant> booting) {}

    record Change(ObjectRef resource, Instant since) {}

    static AccountResources of(SnapshotDetails seen, List<Node> nodes, List<Change> changes) {
        List<Fleet> fleets = seen.scalingGroups().stream()
                .flatMap(group -> nodes.stream()
                        .filter(node -> group.instances().stream()
                                .anyMatch(instance -> instance.id().equals(node.instanceId())))
                        .limit(1)
                        .map(node -> new Fleet(group, roleOf(node, seen), node, Map.of())))
                .toList();
        return new AccountResources(
                seen.groups(),
                seen.templates(),
                seen.machines().stream()
                        .filter(machine -> machine.scalingGroup() == null)
                        .toList(),
                fleets,
                changes,
                Map.of(),
                seen.scalingGroupSettings(),
                Map.of(),
                Map.of());
    }

    private static @Nullable String roleOf(Node node, SnapshotDetails seen) {
        return seen.machines().stream()
                .filter(machine -> machine.id().equals(node.instanceId()))
                .findFirst()
                .map(Machine::role)
                .orElse(null);
    }
}
