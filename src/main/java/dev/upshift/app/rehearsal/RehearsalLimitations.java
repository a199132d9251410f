package dev.upshift.app.rehearsal;

import dev.upshift.model.Durations;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.plan.Action;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.run.lock.LeaseNotes;
import dev.upshift.sandbox.spec.Timing;
import dev.upshift.sandbox.spec.Timings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What a rehearsal takes for granted, and what it leaves out. */
final class RehearsalLimitations {
    private RehearsalLimitations() {}

    static List<String> assumptions() {
        Function<Timing, String> time = timing -> Durations.roughly(Timings.REALISTIC.of(timing));
        return List.of(
                "A node boots in %s, and a pod is ready %s after it is placed and gone %s after it is told to stop."
                        .formatted(
                                Durations.format(Timings.REALISTIC.of(Timing.NODE_BOOT)),
                                time.apply(Timing.POD_START),
                                time.apply(Timing.POD_STOP)),
                "A stage takes as long as the plan estimates, unless the copy needed longer. Its range is %d%% to %d%% of that, as a rule of thumb: slow pods and long grace periods can exceed it."
                        .formatted(RehearsalTimes.LEAST_PERCENT, RehearsalTimes.MOST_PERCENT),
                "Stages follow each other with no pause, and the plan supersedes any other that is unfinished.",
                "Each new node takes the addresses that the VPC CNI allocates for an average node of its group.");
    }

    static List<String> of(Plan plan, Snapshot snapshot) {
        List<String> left = new ArrayList<>(List.of(
                "Whether applications, images and add-ons work at the new version: every pod that is ready now starts again.",
                "EC2's capacity, which is taken to be ample. 'upshift capacity probe' asks for it.",
                "Autoscalers, admission webhooks, deployments during the run, and operators that the catalog does not list. A listed operator always succeeds, and a Job or CI runner ends 5 minutes after its node is cordoned.",
                "Topology spread, pod affinity, priorities and preemption, and the time that volumes take to attach."));
        if (!plan.settings().hooks().isEmpty() || !plan.settings().healthUrls().isEmpty()) {
            left.add("Your hooks and health URLs: none is run or called, and all are taken to pass.");
        }
        if (plan.actions(MigrationAction.MoveWorkload.class).findAny().isPresent()) {
            left.add(
                    "Security groups, credentials and load balancers: every pod that moves gets its traffic. A running Job never ends.");
        }
        if (plan.actions(ControllerChange.class).findAny().isPresent()) {
            left.add(
                    "What charts hold: each can be had, renders with your values and changes only its image. Karpenter's budgets with a schedule, and its consolidation.");
        }
        if (LeaseNotes.in(snapshot).brackets().stream()
                .anyMatch(bracket -> bracket.restore() instanceof ControllerChange.SetPoolEmpty)) {
            left.add(
                    "The nodes of a NodePool that the outage has emptied: the copy has none to imitate, so their pods stay pending.");
        }
        if (plan.steps().stream().anyMatch(Step::goesThroughTerraform)) {
            left.add("Terraform: it is not run, and each of its plans is taken to do just what the step says.");
        }
        if (plan.actions(Action.Handoff.class).findAny().isPresent()) {
            left.add("How long manual steps take: each is carried out at once.");
        }
        if (snapshot.eks().nodegroups().stream()
                .anyMatch(group -> group.amiType().isCustom())) {
            left.add("What custom AMIs hold: each is taken to have the control plane's kubelet, and to boot.");
        }
        return left;
    }
}
