package dev.upshift.cli.setup;

import dev.upshift.app.rehearsal.BadNodeDemo;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.report.commands.ActionTitles;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanView;
import dev.upshift.report.rehearsal.BlastRadiusView;
import dev.upshift.report.rehearsal.RehearsalText;
import dev.upshift.run.journal.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tells the story of {@code demo --scenario bad-node}, from the run's events and the cluster's state after it. */
final class BadNodeText {
    private static final int TIME_COLUMN = 6;

    private BadNodeText() {}

    static String render(BadNodeDemo.Story story, TextStyle style) {
        Page page = new Page(style);
        page.text("A simulated cluster has %s at %s. %s crashes on the nodes of %s, but nobody knows that yet."
                .formatted(
                        Words.count(story.before().kubernetes().nodes().size(), "node"),
                        story.before().cluster().version(),
                        story.broken(),
                        story.plan().to()));
        timeline(
                story,
                page.section("upshift plan upgrade --to %s --canary %s, then upshift apply"
                        .formatted(story.plan().to(), story.canary())));
        page.section(story.stop() == null ? "The run finishes" : "The run stops by itself")
                .text(stateOf(story));
        PlanView.Grid radius = new BlastRadiusView(story.blastRadius()).grid();
        page.section(radius.title() + ", from upshift rehearse --fault app-breaks")
                .table(RehearsalText.tableOf(radius));
        return page.toString();
    }

    /** How the run ended, for the JSON document. */
    static String summary(BadNodeDemo.Story story) {
        return (story.stop() == null ? "The upgrade finished." : story.stop().message()) + " " + stateOf(story);
    }

    private static void timeline(BadNodeDemo.Story story, Page page) {
        Instant start = story.events().get(0).at();
        Set<String> told = new HashSet<>();
        for (RunEvent event : story.events()) {
            String time = Page.padded(Duration.between(start, event.at()).toMinutes() + "m", TIME_COLUMN);
            if (event.type() == RunEvent.Type.UNHEALTHY) {
                page.labelled(time, page.style()::warning, event.message());
            } else if (event.type() == RunEvent.Type.STEP_DONE || event.type() == RunEvent.Type.STEP_STARTED) {
                Optional.ofNullable(event.step())
                        .flatMap(story.plan()::step)
                        .map(Step::action)
                        .filter(BadNodeText::isMilestone)
                        .map(ActionTitles::of)
                        .filter(told::add)
                        .ifPresent(title -> page.labelled(time, page.style()::faint, title));
            }
        }
    }

    /** Leaves out add-ons, labels and taints, which the story does not need. */
    private static boolean isMilestone(Action action) {
        return action instanceof Action.UpgradeControlPlane
                || action instanceof Action.RollNodegroup
                || action instanceof CanaryAction.SetTemporaryNodegroup
                || action instanceof MigrationAction.SetCordon
                || action instanceof MigrationAction.DrainNodes;
    }

    private static String stateOf(BadNodeDemo.Story story) {
        Snapshot after = story.after();
        List<String> groups = after.eks().nodegroups().stream()
                .map(group -> group.name() + " at " + group.version())
                .toList();
        Workload.Replicas replicas = after.kubernetes().workloads().stream()
                .filter(workload -> workload.ref().equals(story.broken()))
                .findFirst()
                .orElseThrow()
                .replicas();
        return "The control plane is at %s, with %s: %s. %s has %d of %s Ready."
                .formatted(
                        after.cluster().version(),
                        Words.count(groups.size(), "node group"),
                        Words.list(groups),
                        story.broken(),
                        replicas.ready(),
                        Words.count(replicas.desired(), "pod"));
    }
}
