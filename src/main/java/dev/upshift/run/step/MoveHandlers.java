package dev.upshift.run.step;

import dev.upshift.plan.Move;
import dev.upshift.plan.Step;

/** Gives each step that moves pods its handler. */
record MoveHandlers(Workbench bench, Step step, Brackets brackets) implements Move.MoveVisitor<Handler> {
    @Override
    public Handler setCanary(Move.SetCanary action) {
        CanaryChange change = new CanaryChange(bench, step, action);
        boolean testsDns = action.present() && action.canary().resolves() != null;
        return brackets.end(step, testsDns ? new DnsTestHandler(bench, step, change) : change);
    }

    @Override
    public Handler setPace(Move.SetPace action) {
        return brackets.end(step, new PaceChange(bench, step, action));
    }

    @Override
    public Handler moveWorkload(Move.MoveWorkload action) {
        return new MoveHandler(bench, step, action);
    }

    @Override
    public Handler annotateAddon(Move.AnnotateAddon action) {
        return new AddonAnnotationHandler(bench, step, action);
    }

    @Override
    public Handler deleteFargateProfile(Move.DeleteFargateProfile action) {
        return new ProfileDeletionHandler(bench, step, action.name());
    }

    @Override
    public Handler createNodegroup(Move.CreateNodegroup action) {
        return new GroupCreationHandler(bench, step, action);
    }

    @Override
    public Handler setCordon(Move.SetCordon action) {
        return brackets.end(step, new CordonChange(bench, step, action));
    }

    @Override
    public Handler setFrozen(Move.SetFrozen action) {
        return brackets.end(step, new FreezeChange(bench, step, action));
    }

    @Override
    public Handler setScalingGroup(Move.SetScalingGroup action) {
        return brackets.end(step, new ScalingGroupChange(bench, step, action));
    }

    @Override
    public Handler drainNodes(Move.DrainNodes action) {
        return new DrainHandler(bench, step, action);
    }

    @Override
    public Handler deleteNodegroup(Move.DeleteNodegroup action) {
        return new GroupDeletionHandler(bench, step, action.name());
    }
}
