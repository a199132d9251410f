package dev.upshift.plan.planner.node;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.snapshot.Baseline;
import dev.upshift.plan.Action;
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
import dev.upshift.policy.scheduling.Restarts;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Plans the steps with which Upshift itself cordons and drains nodes. */
public record DrainSteps(Draft draft, DrainTarget pool, String name) {
    public TemporaryChangeDraft cordon() {
        return Task.of(name + "/cordon", new MigrationAction.SetCordon(pool, true), Estimates.PATCH)
                .because("Cordons " + pool + ", so that pods that move are not scheduled there again.")
                .undoneBy(name + "/uncordon", new MigrationAction.SetCordon(pool, false))
                .because("Uncordons any remaining node that Upshift cordoned.");
    }

    /**
     * @param pods the pods that will still be on the nodes when the drain starts
     * @param around adds the steps during which the drain's temporary changes have to stay
     */
    public TaskChain drain(List<Pod> pods, int nodes, boolean completes, Function<Task, TaskChain> around) {
        ClusterIndex index = draft.index();
        List<ObjectRef> losses = pods.stream()
                .filter(pod -> Drains.isLoss(pod, draft.catalog()))
                .flatMap(pod -> acceptedLoss(pod).stream())
                .distinct()
                .sorted()
                .toList();
        Set<ObjectRef> healthy =
                new HashSet<>(Baseline.of(index.snapshot().kubernetes()).healthy());
        List<ObjectRef> controllers = pods.stream()
                .flatMap(pod -> Stream.ofNullable(pod.controller()))
                .filter(healthy::contains)
                .distinct()
                .sorted()
                .toList();
        int atOnce = index.settings().run().limit(Limit.DRAINS);
        String why =
                "Drains " + Words.count(nodes, "node") + ", " + atOnce + " at a time. Removes each node from its load"
                        + " balancers, evicts its pods, and waits until their replacements are Ready.";
        if (pool instanceof DrainTarget.Outdated) {
            why += " Each node is then terminated, and Auto Scaling launches its replacement.";
        }
        String accepted = losses.isEmpty()
                ? ""
                : " As you accepted, " + Words.some(losses) + " will lose data or will not be recreated.";
        Action drain = new MigrationAction.DrainNodes(pool, losses, controllers, completes);
        TaskChain chain = around.apply(Task.of(name + "/drain", drain, Estimates.drain(nodes, atOnce))
                .because(why)
                .disrupting(
                        "Evicts " + Words.count(pods.size(), "pod") + ", respecting PodDisruptionBudgets." + accepted));
        return withSurgeFor(controllers, chain);
    }

    /** A Deployment's only pod is moved by a rollout, which must start the new pod first. */
    TaskChain withSurgeFor(List<ObjectRef> controllers, TaskChain drain) {
        TaskChain chain = drain;
        for (ObjectRef controller : controllers) {
            Workload alone = draft.index()
                    .workload(controller)
                    .filter(this::needsAnotherPace)
                    .orElse(null);
            if (alone != null) {
                chain = chain.within(
                        RolloutPace.temporarily(name + "/" + controller.path(), alone, Workload.Pace.SURGE_FIRST));
            }
        }
        return chain;
    }

    private boolean needsAnotherPace(Workload workload) {
        return Drains.needsSurge(workload, draft.index().placement())
                && Restarts.podsDownAtOnce(workload) > 0
                && draft.index().ownerOf(workload) == Owner.UPSHIFT;
    }

    /** The name under which the user has accepted the loss. A Rollout can be named, or its ReplicaSet. */
    private Optional<ObjectRef> acceptedLoss(Pod pod) {
        Optional<ObjectRef> accepted = Stream.of(pod.workload(), pod.controllerOrSelf())
                .filter(named -> draft.grants(new Consent(Consent.Kind.ALLOW_EVICTION, named.path())))
                .findFirst();
        // A CI runner is waited for, and will have another name by the time of the drain.
        boolean isRunner = !pod.isControlledBy(ObjectKind.JOB)
                && draft.catalog().operators().runsToCompletion(pod);
        if (accepted.isPresent() || isRunner) {
            return accepted;
        }
        ObjectRef owner = pod.workload();
        Consent consent = new Consent(Consent.Kind.ALLOW_EVICTION, owner.path());
        boolean bare = pod.controller() == null;
        String data = Words.list(Drains.dataVolumesOf(pod, draft.catalog()));
        String harm = bare
                ? " has no controller, so nothing recreates it after it is evicted."
                : " loses the data in emptyDir " + data + " when it is evicted.";
        draft.note(Finding.blocker(bare ? RuleId.BARE_POD : RuleId.EMPTY_DIR)
                .about(owner)
                .saying(owner + harm, "Move it yourself, or accept that with " + consent + "."));
        return Optional.empty();
    }
}
