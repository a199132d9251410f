package dev.upshift.run.step;

import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Step;
import dev.upshift.run.step.addon.AddonAnnotationHandler;
import dev.upshift.run.step.api.Handler;
import dev.upshift.run.step.api.StepContext;
import dev.upshift.run.step.migration.CanaryHandler;
import dev.upshift.run.step.migration.DnsTestHandler;
import dev.upshift.run.step.migration.FreezeHandler;
import dev.upshift.run.step.migration.GroupCreationHandler;
import dev.upshift.run.step.migration.GroupDeletionHandler;
import dev.upshift.run.step.migration.ProfileDeletionHandler;
import dev.upshift.run.step.migration.RolloutStrategyHandler;
import dev.upshift.run.step.migration.WorkloadMoveHandler;
import dev.upshift.run.step.node.CordonHandler;
import dev.upshift.run.step.node.DrainHandler;
import dev.upshift.run.step.node.ScalingGroupHandler;
import dev.upshift.run.step.temporary.TemporaryChangeHandlers;

/** Creates the handler for each step that moves pods. */
record MoveHandlers(StepContext context, Step step, TemporaryChangeHandlers brackets)
        implements MigrationAction.MoveVisitor<Handler> {
    @Override
    public Handler setCanary(MigrationAction.SetCanary action) {
        CanaryHandler change = new CanaryHandler(context, step, action);
        boolean testsDns = action.present() && action.canary().resolves() != null;
        return brackets.end(step, testsDns ? new DnsTestHandler(context, step, change) : change);
    }

    @Override
    public Handler setPace(MigrationAction.SetPace action) {
        return brackets.end(step, new RolloutStrategyHandler(context, step, action));
    }

    @Override
    public Handler moveWorkload(MigrationAction.MoveWorkload action) {
        return new WorkloadMoveHandler(context, step, action);
    }

    @Override
    public Handler annotateAddon(MigrationAction.AnnotateAddon action) {
        return new AddonAnnotationHandler(context, step, action);
    }

    @Override
    public Handler deleteFargateProfile(MigrationAction.DeleteFargateProfile action) {
        return new ProfileDeletionHandler(context, step, action.name());
    }

    @Override
    public Handler createNodegroup(MigrationAction.CreateNodegroup action) {
        return new GroupCreationHandler(context, step, action);
    }

    @Override
    public Handler setCordon(MigrationAction.SetCordon action) {
        return brackets.end(step, new CordonHandler(context, step, action));
    }

    @Override
    public Handler setFrozen(MigrationAction.SetFrozen action) {
        return brackets.end(step, new FreezeHandler(context, step, action));
    }

    @Override
    public Handler setScalingGroup(MigrationAction.SetScalingGroup action) {
        return brackets.end(step, new ScalingGroupHandler(context, step, action));
    }

    @Override
    public Handler drainNodes(MigrationAction.DrainNodes action) {
        return new DrainHandler(context, step, action);
    }

    @Override
    public Handler deleteNodegroup(MigrationAction.DeleteNodegroup action) {
        return new GroupDeletionHandler(context, step, action.name());
    }
}
