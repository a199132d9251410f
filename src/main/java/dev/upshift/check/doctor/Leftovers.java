package dev.upshift.check.doctor;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.aws.ec2.Reservation;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.snapshot.Symptoms;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the cordons, reservations and other leftovers of a run that failed or was killed. */
record Leftovers(Symptoms symptoms, Evidence evidence) {
    Stream<Finding> findings() {
        return Stream.concat(
                evidence.snapshot().eks().nodegroups().stream().flatMap(group -> ofUpdate(group).stream()),
                symptoms.reservations().stream().map(this::ofReservation));
    }

    private Optional<Finding> ofUpdate(Nodegroup group) {
        UpdateSubject subject = UpdateSubject.nodegroup(group.name());
        List<Node> nodes = evidence.nodesOf(NodeSet.nodegroup(group.name()));
        List<KubeVersion> kubelets =
                nodes.stream().map(Node::kubelet).distinct().sorted().toList();
        boolean failed = symptoms.failureOf(subject).isPresent();
        List<String> cordoned = nodes.stream()
                .filter(node -> node.cordoned()
                        && (failed || node.label(Node.CORDON_MARK).isPresent()))
                .map(Node::name)
                .toList();
        boolean updating = evidence.snapshot().eks().isUpdating(subject);
        if (updating || (kubelets.size() < 2 && cordoned.isEmpty())) {
            return Optional.empty();
        }
        if (!failed && kubelets.size() < 2) {
            return Optional.of(
                    Finding.warning(RuleId.DRAIN_UNFINISHED)
                            .about(group.ref())
                            .saying(
                                    "Upshift cordoned %s in node group %s for a drain."
                                            .formatted(Words.some(cordoned), group.name()),
                                    "Apply the plan again to finish the drain, or apply it with --abandon to uncordon the nodes."));
        }
        String summary = "Node group %s has kubelets at %s".formatted(group.name(), Words.some(kubelets));
        String fix = "Apply the plan again to finish.";
        if (!cordoned.isEmpty()) {
            summary += ", and these nodes are cordoned: " + Words.some(cordoned);
            fix += " To use the nodes meanwhile: kubectl uncordon " + String.join(" ", cordoned);
        }
        return Optional.of(
                Finding.warning(RuleId.ROLL_UNFINISHED).about(group.ref()).saying(summary + ".", fix));
    }

    private Finding ofReservation(Reservation held) {
        String region = evidence.snapshot().cluster().region();
        return Finding.warning(RuleId.RESERVATION_LEFT)
                .about(held.ref())
                .saying(
                        "Upshift has a capacity reservation for %d %s in %s, for %s. Unused capacity is billed until %s."
                                .formatted(
                                        held.count(), held.instanceType(), held.zone(), held.purpose(), held.endsAt()),
                        "Cancel it, unless a run is using it: aws ec2 cancel-capacity-reservation --region %s --capacity-reservation-id %s"
                                .formatted(region, held.id()));
    }
}
