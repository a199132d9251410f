package dev.upshift.plan;

/**
 * A question about an action that has no default answer. A new action does not compile until every implementation has
 * answered it.
 */
public interface EveryAction<R>
        extends Action.Visitor<R>,
                MigrationAction.MoveVisitor<R>,
                CanaryAction.CanaryVisitor<R>,
                ControllerChange.ChangeVisitor<R> {
    @Override
    default R move(MigrationAction action) {
        return action.accept((MigrationAction.MoveVisitor<R>) this);
    }

    @Override
    default R controllerChange(ControllerChange action) {
        return action.accept((ControllerChange.ChangeVisitor<R>) this);
    }

    @Override
    default R canary(CanaryAction action) {
        return action.accept((CanaryAction.CanaryVisitor<R>) this);
    }
}
