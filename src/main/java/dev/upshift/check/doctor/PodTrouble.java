package dev.upshift.check.doctor;

import static java.util.stream.Collectors.toMap;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.VolumeClaim;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.Symptoms;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Diagnoses pods that do not start. */
record PodTrouble(Symptoms symptoms, Evidence evidence) {
    private static final List<String> ENDPOINTS_FOR_PULLS = List.of("ecr.api", "ecr.dkr", "s3");

    /** Large images on a new node take this long, and no longer. */
    private static final Duration FIRST_PULLS = Duration.ofMinutes(20);

    Stream<Finding> findings() {
        Snapshot.Kubernetes objects = evidence.snapshot().kubernetes();
        Map<String, Node> nodes = objects.nodes().stream().collect(toMap(Node::name, node -> node));
        return objects.pods().stream().filter(Pod::isUnready).flatMap(pod -> {
            Node node = nodes.get(pod.node());
            return (node == null ? unplaced(pod) : starting(pod, node).or(() -> crashing(pod, node))).stream();
        });
    }

    private Optional<Finding> unplaced(Pod pod) {
        for (VolumeClaim volume : evidence.placement().claimsOf(pod).toList()) {
            ObjectRef claim = volume.ref();
            String zone = volume.zone();
            if (zone != null
                    && evidence.schedulableNodes()
                            .noneMatch(node -> zone.equals(node.labels().get(Node.ZONE_LABEL)))) {
                return Optional.of(Finding.blocker(RuleId.VOLUME_ZONE_EMPTY)
                        .about(claim)
                        .saying(
                                "%s waits for %s, whose volume is in %s, where no node is schedulable."
                                        .formatted(pod.ref(), claim, zone),
                                "Scale up a node group that has a subnet in " + zone
                                        + ", with 'aws eks update-nodegroup-config --scaling-config'."));
            }
        }
        if (!"Unschedulable".equals(pod.waitingReason())) {
            return Optional.empty();
        }
        return Optional.of(Finding.blocker(RuleId.POD_UNSCHEDULABLE)
                .about(pod.controllerOrSelf())
                .saying(
                        pod.ref() + " does not fit on any schedulable node.",
                        "'kubectl -n %s describe pod %s' says what each node lacks."
                                .formatted(pod.namespace(), pod.name())));
    }

    private Optional<Finding> starting(Pod pod, Node node) {
        boolean storage = pod.isControlledBy(ObjectKind.DAEMON_SET)
                && pod.controllerOrSelf().name().contains("csi");
        if (!storage && !pod.isStarting() && !pod.cannotPull()) {
            return Optional.empty();
        }
        boolean isNew =
                node.createdAt().plus(FIRST_PULLS).isAfter(evidence.snapshot().takenAt());
        boolean justWait = isNew && !pod.cannotPull();
        String advice = justWait
                ? "Just wait: the node is new, and its first image pulls can take %d minutes."
                        .formatted(FIRST_PULLS.toMinutes())
                : "If this lasts, read 'kubectl -n %s describe pod %s'.".formatted(pod.namespace(), pod.name());
        String state = Objects.requireNonNullElse(pod.waitingReason(), "not ready");
        String effect = storage ? " No volume of its driver attaches there until it is ready." : "";
        RuleId rule = storage ? RuleId.CSI_NODE_NOT_READY : RuleId.SLOW_IMAGE_PULL;
        return Optional.of(Finding.of(rule, pod.cannotPull() ? Severity.BLOCKER : Severity.WARNING)
                .about(pod.controllerOrSelf())
                .saying(
                        "%s on node %s is %s.%s".formatted(pod.ref(), node.name(), state, effect),
                        advice + missingEndpoints()));
    }

    private static Optional<Finding> crashing(Pod pod, Node node) {
        return Optional.of(pod)
                .filter(Pod::isFailing)
                .map(unused -> Finding.warning(RuleId.POD_CRASHING)
                        .about(pod.workload())
                        .saying(
                                "%s on node %s, with kubelet %s, is in %s."
                                        .formatted(pod.ref(), node.name(), node.kubelet(), pod.waitingReason()),
                                "Read 'kubectl -n %s logs --previous %s'. If the workload fails only on the new nodes, 'upshift plan rollback' can bring the old version back."
                                        .formatted(pod.namespace(), pod.name())));
    }

    private String missingEndpoints() {
        Set<String> present = symptoms.vpcEndpoints();
        List<String> missing = present == null
                ? List.of()
                : ENDPOINTS_FOR_PULLS.stream()
                        .filter(service -> !present.contains(service))
                        .toList();
        return missing.isEmpty()
                ? ""
                : " The VPC has no endpoint for " + String.join(", ", missing)
                        + ", so image pulls from ECR need a route to the internet.";
    }
}
