package dev.upshift.report.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.Durations;
import dev.upshift.model.Findings;
import dev.upshift.model.Names;
import dev.upshift.model.Target;
import dev.upshift.model.Words;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.SavedPlan;
import dev.upshift.plan.StageId;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.commands.ManualCommands;
import dev.upshift.report.commands.ShellCommand;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.layout.Detail;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A plan as Markdown and HTML present it. */
public record PlanView(
        String title,
        List<Fact> facts,
        List<Grid> grids,
        List<Stage> stages,
        List<String> setUp,
        FindingsView findings) {
    private static final int CODE_WIDTH = 100;

    public record Fact(String label, String text) {}

    public record Grid(String title, List<String> headings, List<List<String>> rows) {}

    public record Stage(String name, String summary, StepDiagram graph, List<StepEntry> steps) {}

    public record StepEntry(String id, String title, String estimate, List<Fact> facts, List<String> commands) {}

    public static PlanView of(SavedPlan saved, Detail detail) {
        Plan plan = saved.plan();
        List<Fact> facts = new ArrayList<>(List.of(
                new Fact("Cluster", plan.origin().clusterArn()),
                new Fact("Observed", PlanText.observed(plan)),
                new Fact("Steps", PlanText.size(plan)),
                new Fact("Digest", saved.digest())));
        if (plan.target() instanceof Target.SandboxDir sandbox) {
            facts.add(1, new Fact("Sandbox", sandbox.directory()));
        }
        if (plan.goesOffline()) {
            facts.add(0, new Fact("Outage", PlanText.OUTAGE));
        }
        plan.consents()
                .forEach(consent ->
                        facts.add(new Fact("Risk accepted", consent + ". " + PlanText.risk(consent.kind()))));
        plan.settings()
                .hooks()
                .forEach(hook -> facts.add(new Fact(
                        "Hook " + hook.name(), Names.of(hook.when()) + ": " + ShellCommand.line(hook.command()))));
        return new PlanView(
                "Plan: " + plan.title(),
                facts,
                Stream.of(versions(plan), strategies(plan))
                        .filter(grid -> !grid.rows().isEmpty())
                        .toList(),
                plan.stages().stream().map(stage -> stage(saved, stage)).toList(),
                ManualCommands.setUp(plan, CODE_WIDTH),
                FindingsView.of(new Findings(plan.findings(), plan.unread()), detail));
    }

    /** Each component's version now, and at the end of each stage that changes it. */
    private static Grid versions(Plan plan) {
        Origin origin = plan.origin();
        Map<String, String> now = new LinkedHashMap<>();
        now.put(
                subjectOf(new Goal.ControlPlaneAt(origin.version())),
                origin.version().toString());
        origin.kubelets()
                .forEach(nodes -> now.put(
                        subjectOf(new Goal.KubeletsAt(nodes.nodes(), nodes.oldest())),
                        nodes.oldest().toString()));
        origin.addons()
                .forEach(addon -> now.put(
                        "add-on " + addon.name(),
                        addon.version() == null ? "unknown" : addon.version().toString()));
        List<List<String>> rows = new ArrayList<>();
        now.forEach((subject, version) -> rows.add(Stream.concat(
                        Stream.of(subject, version), plan.stages().stream().map(stage -> reached(plan, stage, subject)))
                .toList()));
        return new Grid(
                "Versions by stage",
                Stream.concat(Stream.of("", "Now"), plan.stages().stream().map(stage -> "Stage " + stage))
                        .toList(),
                rows);
    }

    private static String reached(Plan plan, StageId stage, String subject) {
        return plan.stepsOf(stage).stream()
                .flatMap(step -> step.action().aim().stream())
                .filter(goal -> subjectOf(goal).equals(subject))
                .map(goal -> goal.toString().substring(subject.length() + " at ".length()))
                .reduce((earlier, later) -> later)
                .orElse("");
    }

    /** A goal reads "SUBJECT at VERSION". */
    private static String subjectOf(Goal goal) {
        return goal.toString().substring(0, goal.toString().lastIndexOf(" at "));
    }

    private static Grid strategies(Plan plan) {
        return new Grid(
                "Strategies compared",
                List.of("Strategy", "Node replacements", "Peak extra instances", "Estimated time", "Remark"),
                plan.costs().stream()
                        .map(cost -> List.of(
                                Names.of(cost.strategy()),
                                Integer.toString(cost.nodeReplacements()),
                                Integer.toString(cost.peakExtraInstances()),
                                Durations.roughly(cost.time()),
                                cost.strategy() == plan.strategy()
                                        ? "this plan"
                                        : requireNonNullElse(cost.obstacle(), "")))
                        .toList());
    }

    private static Stage stage(SavedPlan saved, StageId name) {
        List<Step> steps = saved.plan().stepsOf(name);
        return new Stage(
                name.text(),
                Words.count(steps.size(), "step") + ", about " + PlanText.time(steps, saved.plan()) + ": "
                        + PlanText.changes(steps) + ".",
                StepDiagram.of(steps),
                steps.stream().map(step -> entry(saved, step)).toList());
    }

    private static StepEntry entry(SavedPlan saved, Step step) {
        List<Fact> facts = new ArrayList<>(List.of(new Fact("Step", step.id().text()), new Fact("Why", step.why())));
        if (!step.needs().isEmpty()) {
            facts.add(new Fact("After", step.needs().stream().map(StepId::text).collect(joining(", "))));
        }
        Optional.ofNullable(step.disrupts()).ifPresent(text -> facts.add(new Fact("Disrupts", text)));
        Optional.ofNullable(step.endsWayBack()).ifPresent(text -> facts.add(new Fact("Rollback", text)));
        return new StepEntry(
                step.id().text(),
                ActionTitles.of(step.action()),
                Durations.roughly(step.estimate()),
                facts,
                ManualCommands.of(saved, step, CODE_WIDTH));
    }
}
