package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.RuleBook;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.check.Situation;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Workload;
import dev.upshift.policy.scheduling.Restarts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a Fargate restart again, because a workload can gain an {@code emptyDir} or a PDB after planning. */
@AutoService(Explained.class)
public final class RestartHazard implements Rule {
    private static final String ID = "restart-hazard";

    @Override
    public List<RuleBook.Entry> explanations() {
        return List.of(Subject.DRAINING.rule(
                ID,
                "Restarting this Fargate workload would delete emptyDir data, violate a PodDisruptionBudget (PDB), or not replace any pod.",
                "Replace its pods yourself, or plan with --allow-restart."));
    }

    @Override
    public Set<Situation> waivedIn() {
        return Set.of(Situation.OUR_DRAIN, Situation.OFFLINE_ROLL);
    }

    @Override
    public Stream<Finding> beforeRoll(NodeReplacement roll, Evidence evidence) {
        ObjectRef restarted = roll.nodes().workload();
        if (restarted == null || roll.handedOff()) {
            return Stream.empty();
        }
        return evidence.workload(restarted).flatMap(workload -> judge(workload, roll, evidence)).stream();
    }

    private static Optional<Finding> judge(Workload workload, NodeReplacement roll, Evidence evidence) {
        Finding.Builder finding = Finding.blocker(ID).about(workload.ref()).at(roll.to());
        if (!Restarts.replacesPods(workload)) {
            return Optional.of(finding.saying(
                    workload.ref() + " is paused or updated manually, so a restart would not replace its pods.",
                    "Resume its rollouts, or replace its pods yourself."));
        }
        List<String> costs = new ArrayList<>();
        if (Restarts.deletesEmptyDir(workload)) {
            costs.add("delete the data in its emptyDir volumes");
        }
        Restarts.exceededBudgets(workload, evidence.budgetsIn(workload.namespace()))
                .forEach(budget -> costs.add("take more pods down than " + budget.ref() + " allows"));
        if (costs.isEmpty() || roll.consented()) {
            return Optional.empty();
        }
        return Optional.of(finding.saying(
                "Restarting " + workload.ref() + " would " + String.join(", and ", costs) + ".",
                "Replace its pods yourself, or plan again with --allow-restart "
                        + workload.ref().path() + "."));
    }
}
