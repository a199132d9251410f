package dev.upshift.app;

import dev.upshift.check.Evidence;
import dev.upshift.check.rules.Gates;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Snapshot;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.AddonsPlanner;
import dev.upshift.plan.planner.PlanInputs;
import dev.upshift.plan.planner.UpgradePlanner;
import dev.upshift.plan.validate.PlanValidator;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;

/** From a snapshot to a plan that is fit to save: planned, asked about at every gate, validated and sealed. */
public record Planning(Premises premises, Snapshot snapshot, List<Consent> consents) {

    public SavedPlan upgrade(KubeVersion to, Strategy strategy) {
        return finish(new UpgradePlanner(premises.catalog()).plan(snapshot, to, strategy, inputs()));
    }

    public SavedPlan addons() {
        return finish(new AddonsPlanner(premises.catalog()).plan(snapshot, inputs()));
    }

    private PlanInputs inputs() {
        return new PlanInputs(premises.settings(), consents, premises.today(snapshot));
    }

    private SavedPlan finish(Plan plan) {
        LocalDate today = premises.today(snapshot);
        Evidence evidence = new Evidence(snapshot, premises.catalog(), today, plan.baseline());
        List<Finding> atGates = plan.settings().applyIgnores(new Gates(plan).ahead(plan.steps(), evidence), today);
        List<Finding> findings = Rules.distinct(Stream.concat(plan.findings().stream(), atGates.stream()));
        List<Finding> blockers = findings.stream().filter(Finding::blocks).toList();
        if (!blockers.isEmpty()) {
            throw new UpshiftException(new Problem(
                    Reason.BLOCKED,
                    "It is not safe to " + plan.title() + ", so no plan was made.",
                    "Mend these, or ignore them in the settings with a reason. Then plan again.",
                    blockers));
        }
        Plan judged = plan.withFindings(findings);
        PlanValidator.requireValid(judged);
        return PlanFile.seal(judged);
    }
}
