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

/** Lists the assumptions of a rehearsal, and the things that it does not simulate. */
final class RehearsalLimitations {
    private RehearsalLimitations() {}

    static List<String> assumptions() {
        Function<Timing, String> time = timing -> Durations.roughly(Timings.REALISTIC.of(timing));
        return List.of(
                "A node boots in %s. A pod is Ready %s after it is scheduled, and terminates %s after it is deleted."
                        .formatted(
                                Durations.format(Timings.REALISTIC.of(Timing.NODE_BOOT)),
                                time.apply(Timing.POD_START),
                                time.apply(Timing.POD_STOP)),
                "A stage takes as long as the plan estimates, unless the simulation took longer. As a rule of thumb, expect %d%% to %d%% of that time; slow pods and long grace periods can exceed it."
                        .formatted(RehearsalTimes.LEAST_PERCENT, RehearsalTimes.MOST_PERCENT),
                "Stages follow each other with no pause, even for a maintenance window or a freeze, and the plan supersedes any other that is unfinished.",
                "Each new node uses as many IP addresses as the VPC CNI allocates for an average node of "
                        + "its node group.");
    }

    static List<String> of(Plan plan, Snapshot snapshot) {
        List<String> left = new ArrayList<>(List.of(
                "Whether applications, images and add-ons work at the new version: every pod that is "
                        + "Ready now is assumed to start again, unless a fault prevents it.",
                "EC2 capacity: it is assumed to be sufficient. Run 'upshift capacity probe' to test it.",
                "Autoscalers, admission webhooks, deployments during the run, and operators that the "
                        + "catalog does not list. A listed operator always succeeds, and a Job or CI runner "
                        + "finishes 5 minutes after its node is cordoned.",
                "Topology spread, pod affinity, priorities and preemption, and the time that volumes take to attach."));
        if (!plan.settings().hooks().isEmpty() || !plan.settings().healthUrls().isEmpty()) {
            left.add("Your hooks and health URLs: none is run or called, and all are assumed to pass.");
        }
        if (!plan.settings().healthOrDefaults().checks().isEmpty()) {
            left.add("Your health checks: neither Prometheus nor CloudWatch is asked, and all are assumed to be good.");
        }
        if (plan.actions(MigrationAction.MoveWorkload.class).findAny().isPresent()) {
            left.add("Security groups, credentials and load balancers: every pod that moves is assumed to "
                    + "receive its traffic. A running Job never finishes.");
        }
        if (plan.actions(ControllerChange.class).findAny().isPresent()) {
            left.add("The contents of Helm charts: each is assumed to be available, to render with your "
                    + "values and to change only its image. Scheduled NodePool disruption budgets and "
                    + "Karpenter's consolidation are not simulated either.");
        }
        if (LeaseNotes.in(snapshot).brackets().stream()
                .anyMatch(change -> change.restore() instanceof ControllerChange.SetPoolEmpty)) {
            left.add("The nodes of a NodePool that the outage has emptied: the simulation has no node to "
                    + "copy, so their pods stay Pending.");
        }
        if (plan.steps().stream().anyMatch(Step::goesThroughTerraform)) {
            left.add("Terraform: it is not run, and each Terraform plan is assumed to do exactly what the step says.");
        }
        if (plan.actions(Action.Handoff.class).findAny().isPresent()) {
            left.add("How long manual steps take: each is assumed to be completed immediately.");
        }
        if (snapshot.eks().nodegroups().stream()
                .anyMatch(group -> group.amiType().isCustom())) {
            left.add("The contents of custom AMIs: each is assumed to boot, and to have a kubelet at the control "
                    + "plane's version.");
        }
        return left;
    }
}
