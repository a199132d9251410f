package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Workload;
import dev.upshift.policy.scheduling.Restarts;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Checks a Fargate restart again, because a workload can gain an {@code emptyDir} or a PDB after planning. */
@AutoService(Explained.class)
public final class RestartHazard extends Rule {

    public RestartHazard() {
        super(
                waivedIn(Situation.OWN_DRAIN, Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.RESTART_HAZARD,
                        "Restarting this Fargate workload would delete emptyDir data, violate a PodDisruptionBudget (PDB), or not replace any pod.",
                        "Replace its pods yourself, or plan with --allow-restart."));
    }

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        ObjectRef restarted = update.nodes().workload();
        if (restarted == null || update.isManual()) {
            return Stream.empty();
        }
        return evidence.workload(restarted).stream().flatMap(workload -> judge(workload, update, evidence));
    }

    private static Stream<Finding> judge(Workload workload, NodeReplacement update, Evidence evidence) {
        Finding.Builder finding =
                Finding.blocker(RuleId.RESTART_HAZARD).about(workload.ref()).at(update.to());
        if (!Restarts.replacesPods(workload)) {
            return Stream.of(finding.saying(
                    workload.ref() + " is paused or updated manually, so a restart would not replace its pods.",
                    "Resume its rollouts, or replace its pods yourself."));
        }
        List<String> costs = new ArrayList<>();
        if (Restarts.deletesEmptyDir(workload)) {
            costs.add("delete the data in its emptyDir volumes");
        }
        Restarts.exceededBudgets(workload, evidence.budgetsIn(workload.namespace()))
                .forEach(budget -> costs.add("take more pods down than " + budget.ref() + " allows"));
        if (costs.isEmpty() || update.isForced()) {
            return Stream.empty();
        }
        return Stream.of(finding.saying(
                "Restarting " + workload.ref() + " would " + String.join(", and ", costs) + ".",
                "Replace its pods yourself, or plan again with --allow-restart "
                        + workload.ref().path() + "."));
    }
}
