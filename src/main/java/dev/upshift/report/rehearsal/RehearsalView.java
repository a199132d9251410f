package dev.upshift.report.rehearsal;

import dev.upshift.model.Durations;
import dev.upshift.model.Finding;
import dev.upshift.model.Words;
import dev.upshift.report.plan.PlanView;
import dev.upshift.run.Rehearsal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A rehearsal as every format presents it. */
public record RehearsalView(List<PlanView.Fact> facts, List<PlanView.Grid> grids, List<Remarks> remarks) {
    record Remarks(String title, List<String> lines) {}

    public static RehearsalView of(Rehearsal rehearsal) {
        List<PlanView.Fact> facts = new ArrayList<>(List.of(new PlanView.Fact("Verdict", verdict(rehearsal))));
        if (rehearsal.stop() != null) {
            facts.add(new PlanView.Fact("Why", rehearsal.stop().problem().message()));
            facts.add(new PlanView.Fact("Next", rehearsal.stop().problem().fix()));
        }
        if (!rehearsal.faults().isEmpty()) {
            facts.add(new PlanView.Fact("Faults", Words.list(rehearsal.faults())));
        }
        if (rehearsal.impact() != null) {
            facts.add(new PlanView.Fact("Impact", describe(rehearsal.impact())));
        }
        Optional<BlastRadiusView> radius =
                Optional.ofNullable(rehearsal.blastRadius()).map(BlastRadiusView::new);
        radius.flatMap(BlastRadiusView::caveat).ifPresent(caveat -> facts.add(new PlanView.Fact("Canary", caveat)));
        Rehearsal.Peak peak = rehearsal.peak();
        String instances = Words.count(peak.instances(), "extra instance");
        String vcpus = Words.count(peak.vcpus(), "vCPU");
        facts.add(new PlanView.Fact(
                "Peak", "%s, %s and about %d addresses".formatted(instances, vcpus, peak.addresses())));
        facts.add(new PlanView.Fact(
                "Outages",
                rehearsal.outages().isEmpty()
                        ? "no workload loses its last ready replica"
                        : Words.count(rehearsal.outages().size(), "workload") + " with no ready replica for a time"));
        return new RehearsalView(
                facts,
                Stream.concat(
                                radius.map(BlastRadiusView::grid).stream(),
                                Stream.of(stages(rehearsal), outages(rehearsal)))
                        .filter(grid -> !grid.rows().isEmpty())
                        .toList(),
                List.of(
                        new Remarks("Assumed", rehearsal.assumptions()),
                        new Remarks("Not simulated", rehearsal.notModelled())));
    }

    public static List<Finding> culprits(Rehearsal rehearsal) {
        return rehearsal.stop() == null ? List.of() : rehearsal.stop().problem().findings();
    }

    private static String verdict(Rehearsal rehearsal) {
        Rehearsal.Stop stop = rehearsal.stop();
        String time = Durations.roughly(rehearsal.took());
        if (stop == null) {
            return "The plan finishes, after about " + time + ".";
        }
        return stop.step() == null
                ? "The plan does not start."
                : "The plan stops at step " + stop.step() + ", after about " + time + ".";
    }

    private static String describe(Rehearsal.Impact impact) {
        if (impact.podsAffected() == 0) {
            return "None. No pod of " + impact.workload()
                    + " starts on a node with a newer kubelet or another AMI release.";
        }
        String pods = "%s cannot run on the new nodes, which affects %d of %s."
                .formatted(impact.workload(), impact.podsAffected(), Words.count(impact.replicas(), "pod"));
        if (impact.reducedService().isZero()) {
            return pods + " Its service is not reduced.";
        }

        return pods + " Its service is reduced for " + BlastRadiusView.minutesOf(impact)
                + (impact.stillReduced() ? ", and still is when the run ends." : ".");
    }

    private static PlanView.Grid stages(Rehearsal rehearsal) {
        return new PlanView.Grid(
                "Stages",
                List.of("Stage", "Estimate", "Range"),
                rehearsal.stages().stream()
                        .map(stage -> List.of(
                                stage.stage().text(),
                                Durations.roughly(stage.modelled()),
                                stage.done()
                                        ? Durations.roughly(stage.least()) + " to " + Durations.roughly(stage.most())
                                        : "does not finish"))
                        .toList());
    }

    private static PlanView.Grid outages(Rehearsal rehearsal) {
        return new PlanView.Grid(
                "No ready replica",
                List.of("Workload", "Times", "Longest", "Total"),
                rehearsal.outages().stream()
                        .map(gap -> List.of(
                                gap.workload().toString(),
                                Integer.toString(gap.times()),
                                Durations.roughly(gap.longest()),
                                Durations.roughly(gap.total()) + (gap.recovered() ? "" : ", and still down")))
                        .toList());
    }
}
