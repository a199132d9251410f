package dev.upshift.plan;

/** One end of a {@link Bracket}. */
public sealed interface Temporary extends Action
        permits Action.ScaleNodegroup,
                Action.ScaleWorkload,
                Action.SetFailurePolicy,
                Action.SetInstanceType,
                Action.ReserveCapacity,
                Action.ReleaseCapacity,
                Move.SetCanary,
                Move.SetPace,
                Move.SetCordon,
                Move.SetFrozen,
                Move.SetScalingGroup,
                ControllerChange.SetDriftHold,
                ControllerChange.SetPoolEmpty,
                ControllerChange.SetAmis,
                ControllerChange.SetTestPool {
    /** What it sets. Both ends of a bracket give the same. */
    String subject();
}
