package dev.upshift.run.step;

import dev.upshift.check.Phrases;
import dev.upshift.model.BeforeUpgrade;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.model.kube.Node;
import dev.upshift.plan.Direction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.policy.UpdateCordons;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * In a rollback, lifts the cordons that failed node group updates left. It marks them as the plan's own first, so that a
 * run that is killed halfway still knows which they are.
 */
record CordonsLeft(Workbench bench, Step step) {
    /** @return whether it made a change, which is the one change of this turn */
    boolean lift() {
        if (bench.direction() != Direction.DOWN) {
            return false;
        }
        List<Node> cordoned =
                bench.world().nodes().stream().filter(Node::cordoned).toList();
        for (Origin.Group group : bench.saved().plan().origin().nodegroups()) {
            if (cordoned.stream().anyMatch(node -> node.isIn(group.name())) && mark(group.name())) {
                return true;
            }
        }
        List<String> marked = cordoned.stream()
                .filter(node -> node.label(Node.CORDON_MARK)
                        .equals(Optional.of(bench.saved().id())))
                .map(Node::name)
                .toList();
        if (!marked.isEmpty()) {
            bench.change(
                    step,
                    "Uncordoning " + Phrases.some(marked) + ".",
                    () -> bench.ports().kube().uncordon(marked));
        }
        return !marked.isEmpty();
    }

    private boolean mark(String group) {
        Plan plan = bench.saved().plan();
        Update failed = bench.world().history().of(UpdateSubject.nodegroup(group)).stream()
                .filter(update -> update.type() == Update.Type.VERSION_UPDATE
                        && !plan.to().equals(update.params().version())
                        && !update.createdAt().isAfter(plan.origin().observedAt()))
                .reduce((earlier, later) -> later)
                .filter(Update::hasFailed)
                .orElse(null);
        if (failed == null) {
            return false;
        }
        UpdateCordons cordons = new UpdateCordons(
                bench.world().nodes().stream().filter(node -> node.isIn(group)).toList(),
                failed.createdAt(),
                plan.to());
        List<String> left =
                cordons
                        .left(bench.world()
                                .beforeUpgrade()
                                .map(BeforeUpgrade::cordonedNodes)
                                .orElse(List.of()))
                        .stream()
                        .map(Node::name)
                        .toList();
        if (left.isEmpty()) {
            return false;
        }
        List<String> labels = cordons.labelIsFromEks() ? List.of(Node.UNBALANCED_LABEL) : List.of();
        bench.change(
                step,
                "Taking over the cordons that the failed update of node group %s left on %s."
                        .formatted(group, Phrases.some(left)),
                () -> left.forEach(node -> bench.workloads()
                        .relabel(node, Map.of(Node.CORDON_MARK, bench.saved().id()), labels)));
        return true;
    }
}
