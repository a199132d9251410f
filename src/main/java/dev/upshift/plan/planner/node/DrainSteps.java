package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.Consent;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.planner.draft.ClusterIndex;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.RolloutPace;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.plan.planner.draft.TaskChain;
import dev.upshift.plan.planner.draft.TemporaryChangeDraft;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.policy.scheduling.OperatedPods;
import dev.upshift.policy.scheduling.Restarts;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans the steps with which Upshift itself cordons and drains nodes. */
public record DrainSteps(Draft draft, DrainTarget pool, String name) {
    public TemporaryChangeDraft cordon() {
        return new TemporaryChangeDraft(
                new Task(
                        name + "/cordon",
                        new MigrationAction.SetCordon(pool, true),
                        Estimates.PATCH,
                        "Cordons " + pool + ", so that pods that move are not scheduled there again."),
                new Task(
                        name + "/uncordon",
                        new MigrationAction.SetCordon(pool, false),
                        Estimates.PATCH,
                        "Uncordons any remaining node that Upshift cordoned."));
    }

    /** @param pods the pods that will still be on the nodes when the drain starts */
    public TaskChain drain(List<Pod> pods, int nodes, boolean completes) {
        ClusterIndex survey = draft.survey();
        List<ObjectRef> losses = pods.stream()
                .filter(pod -> Drains.isLoss(pod, draft.catalog()))
                .flatMap(pod -> acceptedLoss(pod).stream())
                .distinct()
                .sorted()
                .toList();
        Set<ObjectRef> healthy =
                new HashSet<>(Baseline.of(survey.snapshot().kubernetes()).healthy());
        List<ObjectRef> tenants = pods.stream()
                .flatMap(pod -> Stream.ofNullable(pod.controller()))
                .filter(healthy::contains)
                .distinct()
                .sorted()
                .toList();
        int atOnce = survey.settings().run().limit(Limit.DRAINS);
        String why = ("Drains %s, %d at a time. Removes each node from its load balancers, evicts its pods,"
                        + " and waits until their replacements are Ready.%s")
                .formatted(
                        Words.count(nodes, "node"),
                        atOnce,
                        pool instanceof DrainTarget.Outdated
                                ? " Each node is then terminated, and Auto Scaling launches its replacement."
                                : "");
        TaskChain chain = TaskChain.of(new Task(
                        name + "/drain",
                        new MigrationAction.DrainNodes(pool, losses, tenants, completes),
                        Estimates.drain(nodes, atOnce),
                        why)
                .disrupting("Evicts " + Words.count(pods.size(), "pod") + ", respecting PodDisruptionBudgets."
                        + (losses.isEmpty()
                                ? ""
                                : " As you accepted, " + Words.some(losses)
                                        + " will lose data or will not be recreated.")));
        for (ObjectRef tenant : tenants) {
            Workload alone =
                    survey.workload(tenant).filter(this::needsAnotherPace).orElse(null);
            if (alone != null) {
                chain = chain.within(RolloutPace.paced(name + "/" + tenant.path(), alone, Workload.Pace.SURGE_FIRST));
            }
        }
        return chain;
    }

    private boolean needsAnotherPace(Workload workload) {
        return Drains.needsSurge(workload, draft.survey().placement())
                && Restarts.podsDownAtOnce(workload) > 0
                && draft.survey().ownerOf(workload) == Owner.UPSHIFT;
    }

    /** The name under which the user has accepted the loss. A Rollout can be named, or its ReplicaSet. */
    private Optional<ObjectRef> acceptedLoss(Pod pod) {
        Optional<ObjectRef> accepted = Stream.of(pod.workload(), pod.controllerOrSelf())
                .filter(named -> draft.consents().grants(new Consent(Consent.Kind.ALLOW_EVICTION, named.path())))
                .findFirst();
        // A CI runner is waited for, and will have another name by the time of the drain.
        boolean isRunner = !pod.isControlledBy("Job")
                && OperatedPods.runsToCompletion(pod, draft.catalog().operators());
        if (accepted.isPresent() || isRunner) {
            return accepted;
        }
        ObjectRef owner = pod.workload();
        Consent consent = new Consent(Consent.Kind.ALLOW_EVICTION, owner.path());
        boolean bare = pod.controller() == null;
        draft.note(Finding.blocker(bare ? "bare-pod" : "empty-dir")
                .about(owner)
                .saying(
                        bare
                                ? owner + " has no controller, so nothing recreates it after it is evicted."
                                : owner + " loses the data in emptyDir "
                                        + Words.list(Drains.dataVolumesOf(pod, draft.catalog()))
                                        + " when it is evicted.",
                        "Move it yourself, or accept that with " + consent + "."));
        return Optional.empty();
    }
}
