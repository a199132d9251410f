package dev.upshift.plan;

/** An action that makes or undoes a {@link TemporaryChange}. */
public sealed interface TemporaryAction extends Action
        permits Action.SetUpdateConfig,
                ControllerChange.UncordonPool,
                Action.ScaleNodegroup,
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
                CanaryAction.SetCanaryNodes,
                CanaryAction.SetTemporaryNodegroup,
                CanaryAction.SetCanaryTaints,
                CanaryAction.SetMoveTrial,
                ControllerChange.SetDriftHold,
                ControllerChange.SetPoolEmpty,
                ControllerChange.SetAmis,
                ControllerChange.SetTestPool {
    ChangedSetting setting();
}
