package dev.upshift.plan;

/** One end of a {@link TemporaryChange}. */
public sealed interface TemporaryAction extends Action
        permits Action.ScaleNodegroup,
                Action.ScaleWorkload,
                Action.SetFailurePolicy,
                Action.SetInstanceType,
                Action.ReserveCapacity,
                Action.ReleaseCapacity,
                MigrationAction.SetCanary,
                MigrationAction.SetPace,
                MigrationAction.SetCordon,
                MigrationAction.SetFrozen,
                MigrationAction.SetScalingGroup,
                ControllerChange.SetDriftHold,
                ControllerChange.SetPoolEmpty,
                ControllerChange.SetAmis,
                ControllerChange.SetTestPool {
    /** What it sets. Both ends of a bracket give the same. */
    String subject();
}
