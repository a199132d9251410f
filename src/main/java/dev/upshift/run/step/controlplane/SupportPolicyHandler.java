package dev.upshift.run.step.controlplane;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import java.util.Optional;

/** Sets the cluster's support policy to EXTENDED. */
public final class SupportPolicyHandler implements Handler {
    private final StepContext context;
    private final TrackedUpdate update;

    public SupportPolicyHandler(StepContext context) {
        this.context = context;
        update = new TrackedUpdate(
                context,
                UpdateSubject.CLUSTER,
                found -> found.type() == Update.Type.OTHER || found.type() == Update.Type.CONFIG_UPDATE);
    }

    @Override
    public StepState observe() {
        return update.observe(
                () -> context.eks().cluster().extendedSupport()
                        ? Optional.empty()
                        : Optional.of("The cluster does not report the EXTENDED support policy."),
                sender -> sender.send(
                        "Setting the cluster's support policy to EXTENDED.",
                        (writers, token) -> writers.eks().enableExtendedSupport(token)));
    }
}
