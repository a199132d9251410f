package dev.upshift.sandbox.eks;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Surroundings;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Machine;
import dev.upshift.model.aws.ScalingGroupSettings;
import dev.upshift.model.aws.SelfManagedGroup;
import dev.upshift.model.aws.TemplateDetail;
import dev.upshift.model.kube.Node;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sandbox's account has beside its cluster, node groups and add-ons.
 *
 * @param machines those in no Auto Scaling group
 * @param changes groups and profiles that are being created or deleted
 */
public record Estate(
        List<GroupDetail> groups,
        List<TemplateDetail> templates,
        List<Machine> machines,
        List<Fleet> fleets,
        List<Change> changes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, VpcCni.Pool> pools,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ScalingGroupSettings> scalingGroups,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Integer> staleSizes,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Instant> pendingReservations) {
    Estate(
            List<GroupDetail> groups,
            List<TemplateDetail> templates,
            List<Machine> machines,
            List<Fleet> fleets,
            List<Change> changes) {
        this(groups, templates, machines, fleets, changes, Map.of(), List.of(), Map.of(), Map.of());
    }

    Estate with(List<Change> underWay) {
        return new Estate(
                groups, templates, machines, fleets, underWay, pools, scalingGroups, staleSizes, pendingReservations);
    }

    static final Estate NONE = new Estate(List.of(), List.of(), List.of(), List.of(), List.of());

    /**
     * A self-managed Auto Scaling group.
     *
     * @param like a node of the make that it launches
     * @param booting when each instance that has yet to join was launched
     */
    record Fleet(SelfManagedGroup group, @Nullable String role, Node like, Map<String, Instant> booting) {}

    record Change(ObjectRef resource, Instant since) {}

    static Estate of(Surroundings seen, List<Node> nodes) {
        List<Fleet> fleets = seen.scalingGroups().stream()
                .flatMap(group -> nodes.stream()
                        .filter(node -> group.instances().stream()
                                .anyMatch(instance -> instance.id().equals(node.instanceId())))
                        .limit(1)
                        .map(node -> new Fleet(group, roleOf(node, seen), node, Map.of())))
                .toList();
        return new Estate(
                seen.groups(),
                seen.templates(),
                seen.machines().stream()
                        .filter(machine -> machine.scalingGroup() == null)
                        .toList(),
                fleets,
                List.of(),
                Map.of(),
                seen.scalingGroupSettings(),
                Map.of(),
                Map.of());
    }

    private static @Nullable String roleOf(Node node, Surroundings seen) {
        return seen.machines().stream()
                .filter(machine -> machine.id().equals(node.instanceId()))
                .findFirst()
                .map(Machine::role)
                .orElse(null);
    }
}
