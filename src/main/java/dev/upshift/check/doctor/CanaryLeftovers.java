package dev.upshift.check.doctor;

import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.aws.Nodegroup;
import dev.upshift.model.aws.Status;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Taint;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.model.snapshot.Symptoms;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a canary has put on a cluster. The commands are for when no record of it is left, so that Upshift cannot remove it. */
record CanaryLeftovers(Symptoms symptoms, Snapshot snapshot) {
    Stream<Finding> findings() {
        Stream<String> inSnapshot = snapshot.detailsOrUnknown().groups().stream()
                .filter(GroupDetail::hasTemporaryTag)
                .map(GroupDetail::nodegroup);
        Stream<Finding> groups = Stream.concat(symptoms.temporaryGroups().stream(), inSnapshot)
                .distinct()
                .flatMap(name -> snapshot.eks().nodegroup(name).stream())
                .filter(group -> group.status() != Status.DELETING)
                .map(this::ofGroup);
        // The old nodes come first, because the temporary node group's pods need them.
        return Stream.of(ofChosenNodes().stream(), ofTaints().stream(), groups).flatMap(Function.identity());
    }

    private Finding ofGroup(Nodegroup group) {
        Cluster cluster = snapshot.cluster();
        String fix =
                "Uncordon the original node group's nodes, then move the pods and delete the copy: kubectl drain -l %s=%s --ignore-daemonsets && aws eks delete-nodegroup --region %s --cluster-name %s --nodegroup-name %s"
                        .formatted(Node.NODEGROUP_LABEL, group.name(), cluster.region(), cluster.name(), group.name());
        return Finding.warning(RuleId.CANARY_LEFT)
                .about(group.ref())
                .saying(
                        "Node group " + group.name()
                                + " is a temporary copy that Upshift created for a canary. Its instances are billed.",
                        fix);
    }

    private Optional<Finding> ofChosenNodes() {
        List<String> chosen = namesOf(node -> node.label(Node.CANARY_MARK).isPresent());
        // The value of a mark says whether Upshift also added the label or the annotation that goes with it.
        String noScaleDown = " " + Node.NO_SCALE_DOWN + "-";
        String unbalanced = " " + Node.UNBALANCED_LABEL + "-";
        String marks = " %s- %s- %s-".formatted(Node.CORDON_MARK, Node.DRAIN_MARK, Node.CANARY_MARK);
        String commands = Stream.of(
                        onChosen(
                                "uncordon", node -> node.label(Node.CORDON_MARK).isPresent(), ""),
                        onChosen("annotate node", node -> isTrue(node, Node.CANARY_MARK), noScaleDown),
                        onChosen("label node", node -> isTrue(node, Node.DRAIN_MARK), unbalanced),
                        onChosen("label node", node -> true, marks))
                .flatMap(Optional::stream)
                .collect(Collectors.joining(" && "));
        return chosen.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(RuleId.CANARY_LEFT)
                        .keyedBy(Node.CANARY_MARK)
                        .saying(
                                "Cluster Autoscaler may not remove these nodes, because they were chosen for a canary: "
                                        + Words.some(chosen) + ".",
                                "Put them back in service: " + commands));
    }

    private Optional<String> onChosen(String verb, Predicate<Node> which, String arguments) {
        List<String> nodes =
                namesOf(which.and(node -> node.label(Node.CANARY_MARK).isPresent()));
        return nodes.isEmpty()
                ? Optional.empty()
                : Optional.of("kubectl " + verb + " " + String.join(" ", nodes) + arguments);
    }

    private Optional<Finding> ofTaints() {
        String key = Taint.NOT_CANARY.key();
        List<String> tainted = namesOf(
                node -> node.taints().stream().anyMatch(taint -> taint.key().equals(key)));
        return tainted.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.warning(RuleId.CANARY_LEFT)
                        .keyedBy(key)
                        .saying(
                                "The scheduler avoids these nodes, because they have the taint " + key + ": "
                                        + Words.some(tainted) + ".",
                                "Remove it: kubectl taint node " + String.join(" ", tainted) + " " + key + "-"));
    }

    private List<String> namesOf(Predicate<Node> which) {
        return snapshot.kubernetes().nodes().stream()
                .filter(which)
                .map(Node::name)
                .toList();
    }

    private static boolean isTrue(Node node, String label) {
        return node.label(label).filter(Boolean::parseBoolean).isPresent();
    }
}
