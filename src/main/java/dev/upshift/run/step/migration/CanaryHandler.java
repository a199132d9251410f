package dev.upshift.run.step.migration;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Canary;
import dev.upshift.model.kube.Pod;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.settings.Timeout;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.policy.scheduling.FargateProfiles;
import dev.upshift.run.step.api.AbstractHandler;
import dev.upshift.run.step.api.PodMessages;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.WaitTimer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates a canary and waits until it is Ready outside Fargate, or removes it. A canary that fails is removed too. */
public final class CanaryHandler extends AbstractHandler {
    private final MigrationAction.SetCanary action;
    private final ObjectRef ref;
    private final WaitTimer timer;
    private @Nullable String failure;

    public CanaryHandler(StepContext context, Step step, MigrationAction.SetCanary action) {
        super(context, step);
        this.action = action;
        ref = action.canary().ref();
        timer = context.timer(Timeout.GATE);
    }

    @Override
    public StepState observe() {
        Workload found = context.ports().kube().workload(ref).orElse(null);
        boolean ours = found != null && found.podLabels().containsKey(Canary.LABEL);
        if (!action.present() || failure != null) {
            return ours
                    ? toDo("Removing " + ref + ".", () -> context.workloads().deleteCanary(ref))
                    : removed();
        }
        if (found == null) {
            return toDo("Creating " + ref + ".", () -> context.workloads().createCanary(action.canary()));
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
            return observe();
        }
        List<Pod> unready = pods.stream().filter(pod -> !pod.ready()).toList();
        if (unready.isEmpty() && pods.size() >= action.canary().replicas()) {
            return StepState.DONE;
        }
        String state = unready.isEmpty() ? "not all of its pods exist" : PodMessages.troubles(unready);
        if (timer.hasRunOut()) {
            failure = "was not Ready after " + timer + ": " + state;
            return observe();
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
