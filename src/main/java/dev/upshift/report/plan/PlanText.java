package dev.upshift.report.plan;

import dev.upshift.model.Durations;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Names;
import dev.upshift.model.Target;
import dev.upshift.model.Words;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Strategy;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.Schedule;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StrategyEstimate;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Renders a plan for the terminal. */
public final class PlanText {
    static final String OUTAGE =
            "This plan causes an outage. It stops every pod, regardless of PodDisruptionBudgets (PDBs), and nothing serves traffic until the nodes are back.";
    public static final String SHOW_ALL = "'upshift show PLAN --all' lists them all.";

    private static final int FIELD_COLUMN = 11;

    private final SavedPlan saved;
    private final Plan plan;
    private final Page page;

    private PlanText(SavedPlan saved, TextStyle style) {
        this.saved = saved;
        this.plan = saved.plan();
        this.page = new Page(style);
    }

    /** The summary that a user must read before confirming the plan. */
    public static String summary(SavedPlan saved, TextStyle style) {
        return new PlanText(saved, style).summary(Detail.BRIEF).toString();
    }

    /** The summary, then every step with its commands: a runbook for a change review. */
    public static String full(SavedPlan saved, Detail detail, TextStyle style) {
        Page page = new PlanText(saved, style).summary(detail);
        new Runbook(saved, saved.plan(), page).write();
        return page.toString();
    }

    private Page summary(Detail detail) {
        overview();
        if (!plan.steps().isEmpty()) {
            stages();
            strategies();
            manualSteps();
            hooks();
        }
        consents();
        if (!plan.findings().isEmpty()) {
            FindingsText.list(
                    page.section("Read before you apply: " + FindingsView.tally(plan.findings())),
                    plan.findings(),
                    detail,
                    SHOW_ALL);
        }
        FindingsText.unread(page, plan.unread());
        return page;
    }

    private void overview() {
        Page body = page.section("Plan: " + plan.title()).gap();
        if (plan.goesOffline()) {
            body.text(OUTAGE, page.style()::bad).gap();
        }
        Origin origin = plan.origin();
        body.field("Cluster", FIELD_COLUMN, origin.clusterArn());
        if (plan.target() instanceof Target.SandboxDir sandbox) {
            body.field("Sandbox", FIELD_COLUMN, sandbox.directory());
        }
        body.field("Observed", FIELD_COLUMN, observed(plan));
        if (plan.to().isAfter(origin.version())) {
            body.field("Route", FIELD_COLUMN, upgradePath());
        }
        if (plan.strategy() != null) {
            body.field("Strategy", FIELD_COLUMN, Names.of(plan.strategy()) + ": " + meaning(plan.strategy()));
        }
        String steps = plan.steps().isEmpty() ? "none: there is nothing to change" : size(plan);
        body.field("Steps", FIELD_COLUMN, steps).field("Digest", FIELD_COLUMN, saved.digest());
    }

    static String observed(Plan plan) {
        return plan.origin().observedAt().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    static String size(Plan plan) {
        return plan.steps().size() + " in " + Words.count(plan.stages().size(), "stage") + ", about "
                + time(plan.steps(), plan);
    }

    private String upgradePath() {
        KubeVersion from = plan.origin().version();
        return Stream.concat(Stream.of(from), from.upgradesTo(plan.to()).stream())
                .map(KubeVersion::toString)
                .collect(Collectors.joining(" -> "));
    }

    private static String meaning(Strategy strategy) {
        return switch (strategy) {
            case LOCKSTEP -> "nodes are updated after each control plane upgrade";
            case OFFLINE ->
                "all nodes are terminated before the first control plane upgrade, and new nodes launch after the last";
            case SKEW ->
                "nodes stay up to three minor versions behind the control plane, and are replaced as rarely as possible";
        };
    }

    private void stages() {
        Table table = new Table("STAGE", "STEPS", "TIME", "CHANGES").alignRight(1, 2);
        for (StageId stage : plan.stages()) {
            List<Step> steps = plan.stepsOf(stage);
            table.row(stage, steps.size(), time(steps, plan), changes(steps));
        }
        Page body = page.section("Stages").table(table);
        if (plan.stages().size() > 1) {
            body.gap()
                    .text(
                            plan.to().equals(plan.origin().version())
                                    ? "Each apply runs one stage, so that you can check the cluster before a step that cannot be undone."
                                    : "Each apply runs one stage, because a control plane upgrade makes it impossible to roll back the previous one.");
        }
    }

    static String time(List<Step> steps, Plan plan) {
        return Durations.roughly(Schedule.time(steps, plan.settings()));
    }

    static String changes(List<Step> all) {
        List<Step> steps =
                all.stream().filter(step -> !isPartOfCanary(step, all)).toList();
        List<String> parts = new ArrayList<>();
        long upgrades =
                count(steps, Action.UpgradeControlPlane.class) + count(steps, Action.RollBackControlPlane.class);
        if (upgrades > 0) {
            parts.add(upgrades == 1 ? "control plane" : Words.count(upgrades, "control plane upgrade"));
        }
        Stream.of(
                        Map.entry("adoption", count(steps, Action.AdoptAddon.class)),
                        Map.entry("add-on update", count(steps, Action.UpdateAddon.class)),
                        Map.entry("node group", count(steps, Action.RollNodegroup.class)),
                        Map.entry(
                                "scaling",
                                count(steps, Action.ScaleNodegroup.class) + count(steps, Action.ScaleWorkload.class)),
                        Map.entry("Fargate restart", count(steps, Action.RestartWorkload.class)),
                        Map.entry("controller", count(steps, ControllerChange.UpgradeController.class)),
                        Map.entry("soak", count(steps, Action.Soak.class)),
                        Map.entry("node wait", count(steps, Action.AwaitNodes.class)),
                        Map.entry("workload move", count(steps, MigrationAction.MoveWorkload.class)),
                        Map.entry("new node group", count(steps, MigrationAction.CreateNodegroup.class)),
                        Map.entry("drain", count(steps, MigrationAction.DrainNodes.class)),
                        Map.entry(
                                "deletion",
                                count(steps, MigrationAction.DeleteNodegroup.class)
                                        + count(steps, MigrationAction.DeleteFargateProfile.class)),
                        Map.entry("manual step", count(steps, Action.Handoff.class)),
                        Map.entry("hook", count(steps, Action.RunHook.class)))
                .filter(kind -> kind.getValue() > 0)
                .forEach(kind -> parts.add(Words.count(kind.getValue(), kind.getKey())));
        long canaries = all.stream()
                .filter(step -> step.action() instanceof CanaryAction.SetCanaryNodes nodes && nodes.marked())
                .count();
        if (canaries > 0) {
            parts.add(canaries + (canaries == 1 ? " canary" : " canaries"));
        }
        return parts.isEmpty() ? "none" : String.join(", ", parts);
    }

    private static boolean isPartOfCanary(Step step, List<Step> all) {
        if (step.action() instanceof MigrationAction.DrainNodes drain) {
            return drain.pool() instanceof DrainTarget.ChosenForCanary || drain.pool() instanceof DrainTarget.Temporary;
        }
        return step.action() instanceof Action.Soak soak
                && all.stream()
                        .anyMatch(other -> other.action() instanceof CanaryAction.SetTemporaryNodegroup group
                                && soak.subjects()
                                        .contains(
                                                NodeSet.nodegroup(group.name()).ref()));
    }

    private static long count(List<Step> steps, Class<? extends Action> kind) {
        return steps.stream().map(Step::action).filter(kind::isInstance).count();
    }

    private void strategies() {
        if (plan.costs().isEmpty()) {
            return;
        }
        Table table = new Table("STRATEGY", "NODES REPLACED", "EXTRA AT PEAK", "TIME", "").alignRight(1, 2, 3);
        for (StrategyEstimate cost : plan.costs()) {
            String remark = cost.obstacle() == null ? "" : "not possible now";
            table.row(
                    Names.of(cost.strategy()),
                    cost.nodeReplacements(),
                    cost.peakExtraInstances(),
                    Durations.roughly(cost.time()),
                    cost.strategy() == plan.strategy() ? "<- this plan" : remark);
        }
        Page body = page.section("Strategies compared").table(table);
        for (StrategyEstimate cost : plan.costs()) {
            if (cost.obstacle() != null) {
                body.gap().text("Why not " + Names.of(cost.strategy()) + ": " + Words.sentence(cost.obstacle()));
            }
        }
    }

    private void manualSteps() {

        Table table = new Table("STAGE", "OWNER", "RESULT");
        for (Step step : plan.steps()) {
            if (step.action() instanceof Action.Handoff handoff) {
                table.row(step.stage(), handoff.owner().title(), handoff.goal());
            }
        }
        page.section("Manual steps: apply pauses until you have made these changes", table);
    }

    /** Applying a plan runs its hooks, so the user must see them before confirming. */
    private void hooks() {

        Table table = new Table("HOOK", "WHEN", "COMMAND");
        for (Hook hook : plan.settings().hooks()) {

            table.row(hook.name(), Names.of(hook.when()), ShellCommand.line(hook.command()));
        }
        page.section("Hooks: apply runs these on the machine that it runs on", table);
    }

    private void consents() {
        if (plan.consents().isEmpty()) {
            return;
        }
        Page body = page.section("Risks accepted with explicit flags");
        for (Consent consent : plan.consents()) {
            body.text(consent.toString(), page.style()::warning).indented().text(risk(consent.kind()));
        }
    }

    static String risk(Consent.Kind kind) {
        return switch (kind) {
            case FORCE_NODEGROUP ->
                "EKS deletes this node group's pods even if a PodDisruptionBudget (PDB) forbids it.";
            case FORCE_INSIGHTS -> "The control plane version changes even if EKS cluster insights report errors.";
            case ACCEPT_LOSS -> "Adopting the add-on discards this setting. The backup keeps a copy.";
            case ALLOW_RESTART -> "The restart may delete emptyDir data or violate a PodDisruptionBudget (PDB).";
            case UNPIN_IMAGE ->
                "The tag and digest in this component's Helm values are left out, so the chart's own image runs.";
            case ALLOW_EVICTION ->
                "The drain permanently deletes this pod, which has no controller, or deletes this workload's emptyDir data.";
        };
    }
}
