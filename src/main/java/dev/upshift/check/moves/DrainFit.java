package dev.upshift.check.moves;

import dev.upshift.catalog.Components;
import dev.upshift.check.Evidence;
import dev.upshift.check.fit.PodsDoNotFit;
import dev.upshift.model.Finding;
import dev.upshift.model.Severity;
import dev.upshift.model.aws.ec2.InstanceType;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Resources;
import dev.upshift.model.kube.Workload;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.policy.scheduling.FargateProfiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks that the pods of a retired node group fit on the remaining nodes and on the replacement node group. */
public record DrainFit(String nodegroup, Plan plan, Evidence evidence) {
    public List<Finding> judge() {
        NodeSet leaving = NodeSet.nodegroup(nodegroup);
        Severity severity = launchesOnDemand() ? Severity.WARNING : Severity.BLOCKER;
        FitResult room = new FitResult(evidence, "the rest of the cluster", severity);
        evidence.nodeSets().forEach((set, nodes) -> {
            if (!set.equals(leaving) && set.compute() != Compute.FARGATE) {
                nodes.forEach(room::add);
            }
        });
        plan.actions(MigrationAction.CreateNodegroup.class)
                .filter(creation -> creation.like().equals(nodegroup)
                        && evidence.snapshot().eks().nodegroup(creation.name()).isEmpty())
                .findFirst()
                .ifPresent(creation ->
                        evidence.nodesOf(leaving).forEach(old -> room.addPlanned(replacementOf(old, creation), old)));
        FargateProfiles fargate = new FargateProfiles(evidence.snapshot().eks().fargateProfiles(), List.of());
        List<Pod> pods = evidence.movingPodsOf(leaving)
                .filter(pod -> pod.controller() != null && !hasSuccessor(pod))
                .filter(pod -> evidence.snapshot().eks().fargateProfiles().stream()
                        .noneMatch(profile -> fargate.wouldTake(profile.name(), pod)))
                .map(this::asEdited)
                .toList();
        List<Finding> found = room.take(pods, leaving.ref());
        PodsDoNotFit.notSimulated(leaving, pods.stream()).ifPresent(found::add);
        return found;
    }

    /** A drain has started a second pod beside this one, and that has its room already. */
    private boolean hasSuccessor(Pod pod) {
        return evidence.workload(pod.controllerOrSelf())
                        .map(Workload::restartMark)
                        .filter(mark -> mark.endsWith("/" + pod.name()))
                        .isPresent()
                && evidence.podsOf(pod.controllerOrSelf()).stream()
                        .anyMatch(other -> other.isActive()
                                && other.node() != null
                                && !other.node().equals(pod.node()));
    }

    private boolean launchesOnDemand() {
        return evidence.snapshot().cluster().autoMode()
                || evidence.snapshot().kubernetes().workloads().stream()
                        .anyMatch(workload -> evidence.catalog().runs(Components.KARPENTER, workload.template()));
    }

    private Pod asEdited(Pod pod) {
        return plan.actions(MigrationAction.MoveWorkload.class)
                .filter(move -> move.workload().equals(pod.controller()))
                .findFirst()
                .map(move -> pod.with(pod.labels(), move.siting().applyTo(pod.spec())))
                .orElse(pod);
    }

    /** An unknown instance type is assumed to be as large as the old one. The gate then checks the real nodes. */
    private Node replacementOf(Node old, MigrationAction.CreateNodegroup creation) {
        Map<String, String> labels = new TreeMap<>(old.labels());
        labels.put(Node.NODEGROUP_LABEL, creation.name());
        creation.amiType().architecture().ifPresent(architecture -> labels.put(Node.ARCHITECTURE_LABEL, architecture));
        creation.instanceTypes().stream().findFirst().ifPresent(type -> labels.put(Node.INSTANCE_TYPE_LABEL, type));
        Resources size = typeNamed(labels.get(Node.INSTANCE_TYPE_LABEL))
                .flatMap(next -> typeNamed(old.labels().get(Node.INSTANCE_TYPE_LABEL))
                        .map(last -> scaled(old.allocatable(), last, next)))
                .orElse(old.allocatable());
        return new Node(
                old.name(),
                creation.version(),
                /* ready= */ true,
                /* cordoned= */ false,
                old.createdAt(),
                labels,
                old.taints(),
                size,
                old.maxPods(),
                old.osImage(),
                old.containerRuntime(),
                /* instanceId= */ null);
    }

    private Optional<InstanceType> typeNamed(@Nullable String name) {
        return evidence.snapshot().capacity().instanceTypes().stream()
                .filter(type -> type.name().equals(name) && type.vcpus() > 0 && type.memoryMib() > 0)
                .findFirst();
    }

    private static Resources scaled(Resources size, InstanceType from, InstanceType to) {
        return from.equals(to)
                ? size
                : new Resources(
                        size.cpuMillis() * to.vcpus() / from.vcpus(),
                        size.memoryBytes() / from.memoryMib() * to.memoryMib(),
                        to.gpus());
    }
}
