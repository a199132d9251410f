package dev.upshift.run.step.canary;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.aws.GroupDetail;
import dev.upshift.model.kube.Node;
import dev.upshift.model.kube.Pod;
import dev.upshift.plan.CanaryAction;
import dev.upshift.plan.DrainTarget;
import dev.upshift.plan.MigrationAction;
import dev.upshift.policy.scheduling.Drains;
import dev.upshift.run.step.api.Cordons;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.migration.GroupDeletionHandler;
import dev.upshift.run.step.node.DrainHandler;
import java.util.List;
import java.util.function.Predicate;

/** Moves all pods off a canary's temporary node group, and deletes it. It needs only its action, so it also runs without a plan. A node group without Upshift's tag is never touched. */
public final class CanaryRemovalHandler implements Handler {
    private final StepContext context;
    private final String name;
    private final List<ObjectRef> losses;
    private final Predicate<GroupDetail> isOurs;
    private final DrainTarget target;
    private final Handler drain;
    private final Handler deletion;

    public CanaryRemovalHandler(StepContext context, CanaryAction.SetTemporaryNodegroup action) {
        this(context, action.name(), action.losses(), GroupDetail::hasTemporaryTag);
    }

    private CanaryRemovalHandler(
            StepContext context, String name, List<ObjectRef> losses, Predicate<GroupDetail> isOurs) {
        this.context = context;
        this.name = name;
        this.losses = losses;
        this.isOurs = isOurs;
        target = new DrainTarget.Temporary(name);
        drain = new DrainHandler(
                context, new MigrationAction.DrainNodes(target, losses, List.of(), false), DrainHandler.Purpose.RESCUE);
        deletion = new GroupDeletionHandler(context, new MigrationAction.DeleteNodegroup(name));
    }

    /** A replacement is meant to stay, so it has no tag. The caller must know from a record that Upshift created it. */
    public static Handler ofReplacement(StepContext context, String name, List<ObjectRef> losses) {
        return new CanaryRemovalHandler(context, name, losses, detail -> true);
    }

    @Override
    public StepState observe() {
        if (context.eks().groupDetail(name).filter(isOurs).isEmpty()) {
            return StepState.DONE;
        }
        if (context.remainingNodegroup(name).isEmpty()) {
            return deletion.observe();
        }

        List<Node> nodes = context.live().nodesOf(target);
        if (Cordons.add(context, nodes) instanceof StepState.ToDo cordon) {
            return cordon;
        }
        List<Pod> broken = context.live().podsToDrainFrom(nodes).stream()
                .filter(this::isBroken)
                .toList();
        if (!broken.isEmpty()) {
            return context.toDo(
                    "Deleting pods that are not Ready on the canary: " + PodMessages.names(broken) + ".",
                    writers -> writers.kube()
                            .deletePods(broken.stream().map(Pod::ref).toList()));
        }
        StepState draining = drain.observe();
        return draining instanceof StepState.Done ? deletion.observe() : draining;
    }

    /**
     * A PDB refuses to evict a pod that is not Ready while its workload lacks Ready pods, which would keep crashing pods on the nodes
     * that make them crash. Such a pod serves nothing, so deleting it takes nothing away that the PDB protects.
     */
    private boolean isBroken(Pod pod) {
        return pod.isUnready()
                && !context.catalog().operators().runsToCompletion(pod)
                && !Drains.isUnacceptedLoss(pod, context.catalog(), losses);
    }
}
