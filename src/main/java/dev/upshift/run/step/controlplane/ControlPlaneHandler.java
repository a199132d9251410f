package dev.upshift.run.step.controlplane;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.aws.Update;
import dev.upshift.model.aws.UpdateSubject;
import dev.upshift.plan.Direction;
import dev.upshift.port.PortException;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.api.StepState;
import dev.upshift.run.step.api.TrackedUpdate;
import dev.upshift.run.step.api.VersionHandler;
import java.util.Optional;

/**
 * Upgrades the control plane by one minor version, or rolls it back, and follows the EKS update.
 *
 * <p>The version is read again just before the request, and nothing is sent if the cluster has passed the target,
 * because the same API call would then move it in the opposite direction. An update that is already running, even one
 * from an earlier run, is followed and not requested again. Before an upgrade, Upshift tries to record the cluster's
 * health for a later rollback. The step is done only when repeated reads show the target version or one past it.
 */
public final class ControlPlaneHandler implements VersionHandler {
    private static final String VERSION_MISMATCH = "must be updated to match cluster version";

    private final StepContext context;
    private final KubeVersion to;
    private final boolean force;
    private final TrackedUpdate update;
    private final UpgradeRecorder recorder;
    private boolean showedAtLastPoll;

    public ControlPlaneHandler(StepContext context, KubeVersion to, boolean force) {
        this.context = context;
        this.to = to;
        this.force = force;
        recorder = new UpgradeRecorder(context, to);
        Update.Type type =
                context.direction() == Direction.UP ? Update.Type.VERSION_UPDATE : Update.Type.VERSION_ROLLBACK;
        update = new TrackedUpdate(
                context,
                UpdateSubject.CLUSTER,
                found -> found.type() == type && to.equals(found.params().version()));
    }

    @Override
    public StepState observe() {
        return update.observe(this::shortfall, this::request);
    }

    @Override
    public boolean backUp() {
        return recorder.write();
    }

    private void request(TrackedUpdate.Sender sender) {
        // The same API call upgrades and rolls back, so requesting a version that the cluster has passed would move it
        // in the opposite direction.
        KubeVersion present = context.eks().cluster().version();
        if (context.direction().fallsShort(to, present) || backUp()) {
            return;
        }
        try {
            String verb = context.direction() == Direction.UP
                    ? "Asking EKS to upgrade the control plane to "
                    : "Asking EKS to roll the control plane back to ";
            sender.send(verb + to + ".", (writers, token) -> writers.eks().updateClusterVersion(to, force, token));
        } catch (PortException e) {
            throw explained(e);
        }
    }

    /** Refusals that AWS has applied at some times and not at others, so that no plan can rule them out. */
    private UpshiftException explained(PortException refusal) {
        String message = refusal.problem().message();
        if (refusal.kind() == PortException.Kind.BLOCKED_BY_INSIGHTS) {
            return new UpshiftException(
                    Reason.BLOCKED,
                    message,
                    "Fix the issues that the EKS cluster insights report, and apply the plan again. If "
                            + "the plan itself fixes all of them after the control plane upgrade, plan again with "
                            + "--force-insights " + to + ", and apply the new plan with --supersede.",
                    refusal);
        }
        if (refusal.kind() == PortException.Kind.REFUSED && message.contains("Fargate pods " + VERSION_MISMATCH)) {
            return new UpshiftException(
                    Reason.BLOCKED,
                    message,
                    "EKS requires every Fargate pod to be at the control plane's current version first. "
                            + "'kubectl get nodes -l eks.amazonaws.com/compute-type=fargate' shows which are older."
                            + " Restart their workloads and apply the plan again, or plan with --strategy lockstep.",
                    refusal);
        }
        if (refusal.kind() == PortException.Kind.REFUSED && message.contains(VERSION_MISMATCH)) {
            return new UpshiftException(
                    Reason.BLOCKED,
                    message,
                    "EKS requires the node groups to be at the control plane's version first. Plan again "
                            + "with --strategy lockstep, and apply the new plan with --supersede.",
                    refusal);
        }
        return refusal;
    }

    /**
     * Just after an update the reported version can flip, so it must be seen in two reads, and in two polls after an
     * update that this run followed.
     */
    private Optional<String> shortfall() {
        boolean firstRead = showsTarget();
        boolean shows = firstRead && showsTarget();
        boolean agreed = shows && (showedAtLastPoll || !update.isFollowed());
        showedAtLastPoll = shows;
        return agreed
                ? Optional.empty()
                : Optional.of("The cluster does not consistently report version " + to + " yet.");
    }

    private boolean showsTarget() {
        return !context.direction().fallsShort(context.eks().cluster().version(), to);
    }
}
