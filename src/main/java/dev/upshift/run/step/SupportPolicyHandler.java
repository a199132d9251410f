package dev.upshift.run.step;

import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.Step;
import java.util.Optional;

final class SupportPolicyHandler implements Handler {
    private final Workbench bench;
    private final TrackedUpdate update;

    SupportPolicyHandler(Workbench bench, Step step) {
        this.bench = bench;
        update = new TrackedUpdate(
                bench,
                step,
                UpdateSubject.CLUSTER,
                found -> found.type() == Update.Type.OTHER || found.type() == Update.Type.CONFIG_UPDATE);
    }

    @Override
    public StepState observe() {
        return update.observe(() -> bench.eks().cluster().extendedSupport()
                ? Optional.empty()
                : Optional.of("The cluster does not report the EXTENDED policy."));
    }

    @Override
    public void advance() {
        update.send("Setting the cluster's support policy to EXTENDED.", bench.eks()::enableExtendedSupport);
    }
}
