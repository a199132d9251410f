package dev.upshift.run.step.migration;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.policy.scheduling.FargateProfiles;
import dev.upshift.run.step.api.ActionHandler;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Creates a canary and waits until it is Ready outside Fargate, or removes it. A canary that fails is removed too. If it
 * was testing CoreDNS after its move, that move is then reverted like any failed move.
 */
public final class CanaryHandler extends ActionHandler<MigrationAction.SetCanary> {
    private final ObjectRef ref = action.canary().ref();
    private final WaitTimer timer = context.timer(Timeout.GATE);
    private @Nullable String failure;
    private @Nullable Handler reverting;

    public CanaryHandler(StepContext context, MigrationAction.SetCanary action) {
        super(context, action);
    }

    @Override
    public StepState observe() {
        if (reverting != null) {
            return reverting.observe();
        }
        StepState state = ofCanary();
        if (state instanceof StepState.Failed failed
                && action.present()
                && action.canary().resolves() != null) {
            MigrationAction.MoveWorkload move = moveBefore(context.step());
            if (!move.handedOff()) {
                reverting = WorkloadMoveHandler.reverting(context, move, failed.problem());
                return reverting.observe();
            }
        }
        return state;
    }

    private MigrationAction.MoveWorkload moveBefore(Step later) {
        Step earlier = context.plan().step(later.needs().get(0)).orElseThrow();
        return earlier.action() instanceof MigrationAction.MoveWorkload move ? move : moveBefore(earlier);
    }

    private StepState ofCanary() {
        Workload found = context.kube().workload(ref).orElse(null);
        boolean ours = found != null && found.podLabels().containsKey(Canary.LABEL);
        if (!action.present() || failure != null) {
            return ours
                    ? context.toDo(
                            "Removing " + ref + ".", writers -> writers.kube().deleteCanary(ref))
                    : removed();
        }
        if (found == null) {
            return context.toDo(
                    "Creating " + ref + ".", writers -> writers.kube().createCanary(action.canary()));
        }
        return ours
                ? started()
                : new StepState.Failed(
                        ref + " already exists, and Upshift did not create it.",
                        "Rename or remove it, then apply the plan again.");
    }

    private StepState started() {
        List<Pod> pods =
                context.live().podsOf(ref).stream().filter(Pod::isActive).toList();
        FargateProfiles fargate = new FargateProfiles(List.of(), context.live().nodes());
        if (pods.stream().anyMatch(fargate::isOnFargate)) {
            failure = "was scheduled on Fargate despite its annotation";
            return ofCanary();
        }
        List<Pod> unready = pods.stream().filter(pod -> !pod.ready()).toList();
        if (unready.isEmpty() && pods.size() >= action.canary().replicas()) {
            return StepState.DONE;
        }
        String state = unready.isEmpty() ? "not all of its pods exist" : PodMessages.troubles(unready);
        if (timer.hasRunOut()) {
            failure = "was not Ready after " + timer + ": " + state;
            return ofCanary();
        }
        return new StepState.Running("Waiting for " + ref + ": " + state + ".");
    }

    private StepState removed() {
        if (failure == null) {
            return StepState.DONE;
        }
        String resolves = action.canary().resolves();
        return new StepState.Failed(
                "The canary " + ref.path() + " " + failure + ". It has been removed.",
                (resolves == null ? "" : "It is Ready only if it can resolve " + resolves + ", so check CoreDNS. ")
                        + "Check that the nodes can pull " + action.canary().image()
                        + " (you can set another image under canary in the settings), and that resource "
                        + "quotas and admission policies allow the pod. Then apply the plan again.");
    }
}
