package dev.upshift.run.health;

import dev.upshift.model.Finding;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Ends a run because of the applications' health. The command line adds the ways forward and back, with the user's flags. */
public final class UnhealthyException extends UpshiftException {
    private final boolean mayRollBack;

    /** @param mayRollBack the plan has upgraded the control plane */
    public UnhealthyException(String message, List<Finding> blockers, boolean mayRollBack) {
        super(new Problem(
                Reason.BLOCKED,
                message,
                (blockers.isEmpty()
                                ? "To go on, fix the cause and apply the plan again."
                                : "To go on, fix these and apply the plan again, or add an ignore to the settings for each finding that you accept.")
                        + (mayRollBack ? " To go back, plan a rollback and apply it." : ""),
                blockers));
        this.mayRollBack = mayRollBack;
    }

    /** The failure itself or one of its causes. */
    public static Optional<UnhealthyException> behind(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(UnhealthyException.class::isInstance)
                .map(UnhealthyException.class::cast)
                .findFirst();
    }

    public boolean mayRollBack() {
        return mayRollBack;
    }
}
