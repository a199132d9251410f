package dev.upshift.app;

import dev.upshift.app.access.CheckNeeds;
import dev.upshift.app.access.PermissionCheck;
import dev.upshift.check.Evidence;
import dev.upshift.check.rollback.RollbackConditions;
import dev.upshift.check.rules.Gates;
import dev.upshift.check.rules.Rules;
import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.Target;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.Version;
import dev.upshift.model.aws.Cluster;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.Strategy;
import dev.upshift.model.snapshot.BeforeUpgrade;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Consent;
import dev.upshift.plan.Plan;
import dev.upshift.plan.PlanFile;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.planner.AddonsPlanner;
import dev.upshift.plan.planner.ControllerPlanner;
import dev.upshift.plan.planner.FargatePlanner;
import dev.upshift.plan.planner.NodegroupPlanner;
import dev.upshift.plan.planner.NodesPlanner;
import dev.upshift.plan.planner.RollbackPlanner;
import dev.upshift.plan.planner.UpgradePlanner;
import dev.upshift.plan.planner.draft.PlanInputs;
import dev.upshift.plan.planner.draft.PlanOptions;
import dev.upshift.plan.planner.migration.LeaveFargateOptions;
import dev.upshift.plan.planner.migration.MoveDestination;
import dev.upshift.plan.planner.migration.ReplacementOptions;
import dev.upshift.plan.planner.node.PatchOptions;
import dev.upshift.plan.validate.PlanValidator;
import dev.upshift.run.WindowAdvice;
import dev.upshift.run.lock.OwnValues;
import dev.upshift.run.step.controller.ReleaseComparison;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plan from a snapshot. A plan is returned only if no gate is predicted to block it and the validator accepts
 * it.
 */
public record PlanService(CommandContext context, Snapshot snapshot, List<Consent> consents) {
    public PlanService {
        snapshot = OwnValues.undoneIn(snapshot);
    }

    public SavedPlan upgrade(KubeVersion to, Strategy strategy) {
        return upgrade(to, strategy, PlanOptions.NONE);
    }

    public SavedPlan upgrade(KubeVersion to, Strategy strategy, PlanOptions options) {
        return finish(new UpgradePlanner(context.catalog()).plan(snapshot, to, strategy, inputs(options)));
    }

    public SavedPlan rollback(@Nullable KubeVersion expected) {
        return rollback(expected, null);
    }

    /**
     * @param expected the version that the user means to go back to, if they named one
     * @param before what the upgrade recorded, if that could be read
     */
    public SavedPlan rollback(@Nullable KubeVersion expected, @Nullable BeforeUpgrade before) {
        Cluster cluster = snapshot.cluster();
        if (expected != null && !expected.equals(cluster.version().previous())) {
            throw new UpshiftException(
                    Reason.BAD_TARGET_VERSION,
                    "%s is at %s. EKS rolls back by exactly one minor version, so it cannot roll back to %s."
                            .formatted(cluster.name(), cluster.version(), expected),
                    "Specify " + cluster.version().previous() + ", or omit --to.");
        }
        List<Finding> unmet = RollbackConditions.unmet(context.evidenceOf(snapshot));
        if (!unmet.isEmpty()) {
            throw new UpshiftException(new Problem(
                    Reason.BLOCKED,
                    "EKS would refuse to roll " + cluster.name() + " back, so no plan was made.",
                    "Each finding says what you can do next.",
                    unmet));
        }
        return finish(new RollbackPlanner(context.catalog()).plan(snapshot, inputs(), before));
    }

    public SavedPlan addons() {
        return finish(new AddonsPlanner(context.catalog()).plan(snapshot, inputs()));
    }

    public SavedPlan nodes(PatchOptions patches, PlanOptions options) {
        return finish(new NodesPlanner(context.catalog()).plan(snapshot, patches, inputs(options)));
    }

    public SavedPlan leaveFargate(LeaveFargateOptions options) {
        return finish(new FargatePlanner(context.catalog(), snapshot, inputs()).leave(options));
    }

    public SavedPlan returnToFargate(String profile, List<String> workloads) {
        return finish(new FargatePlanner(context.catalog(), snapshot, inputs()).undo(profile, workloads));
    }

    public SavedPlan retire(String nodegroup, @Nullable MoveDestination destination) {
        return retire(nodegroup, destination, null);
    }

    /** @param soak overrides {@code health.soak} of the settings */
    public SavedPlan retire(String nodegroup, @Nullable MoveDestination destination, @Nullable Duration soak) {
        return finish(new NodegroupPlanner(context.catalog(), snapshot, inputs(PlanOptions.NONE.soaking(soak)))
                .retire(nodegroup, destination));
    }

    public SavedPlan replace(String nodegroup, ReplacementOptions replacement) {
        return replace(nodegroup, replacement, null);
    }

    /** @param soak overrides {@code health.soak} of the settings */
    public SavedPlan replace(String nodegroup, ReplacementOptions replacement, @Nullable Duration soak) {
        return finish(new NodegroupPlanner(context.catalog(), snapshot, inputs(PlanOptions.NONE.soaking(soak)))
                .replace(nodegroup, replacement));
    }

    public SavedPlan controller(String name, @Nullable Version to, boolean testsProvisioning) {
        return finish(new ControllerPlanner(context.catalog(), snapshot, inputs()).plan(name, to, testsProvisioning));
    }

    private PlanInputs inputs() {
        return inputs(PlanOptions.NONE);
    }

    private PlanInputs inputs(PlanOptions options) {
        return new PlanInputs(context.settings(), consents, context.today(snapshot), options);
    }

    /** Adds what only the live cluster and this machine can tell: whether the caller has the programs and the permissions
     * for the plan, and whether Helm would keep what its releases have. */
    public SavedPlan checkedAgainst(Connection connection, SavedPlan saved) {
        Plan plan = saved.plan();
        connection.requireToolsFor(plan.steps(), plan.settings());
        List<Finding> found = new ArrayList<>(new ReleaseComparison(connection.ports()).before(plan.steps()));
        List<HealthCheck> checks = CheckNeeds.gating(plan, plan.settings(), context.today());
        connection
                .permissions()
                .ifPresent(check -> found.addAll(check.including(checks).atPlanning(plan)));
        return sealed(plan, found);
    }

    /** A plan from a snapshot may well be made on a machine, and by an identity, that could not apply it. */
    public SavedPlan unchecked(SavedPlan saved) {
        return snapshot.target() instanceof Target.Eks
                ? sealed(saved.plan(), List.of(PermissionCheck.withoutCluster()))
                : saved;
    }

    private SavedPlan finish(Plan plan) {
        Evidence evidence = new Evidence(snapshot, context.catalog(), context.today(snapshot), plan.baseline());
        List<Finding> found = new ArrayList<>(new Gates(plan).ahead(plan.steps(), evidence));
        found.addAll(TemporaryValues.findingsIn(snapshot));
        found.addAll(WindowAdvice.atPlanning(plan));
        return sealed(plan, found);
    }

    private SavedPlan sealed(Plan plan, List<Finding> more) {
        List<Finding> added = plan.settings().applyIgnores(more, context.today(snapshot));
        List<Finding> findings = Rules.distinct(Stream.concat(plan.findings().stream(), added.stream()));
        Findings.requireNoBlockers(
                findings,
                "It is not safe to " + plan.title() + ", so no plan was made.",
                "Fix these, or ignore them in the settings with a reason. Then plan again.");
        Plan judged = plan.withFindings(findings);
        PlanValidator.requireValid(judged);
        return PlanFile.seal(judged);
    }
}
