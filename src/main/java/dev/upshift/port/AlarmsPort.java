package dev.upshift.port;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** CloudWatch's metric, composite and log alarms. */
public interface AlarmsPort {
    /** Leaves out the names that no alarm has. */
    List<Alarm> named(List<String> names);

    List<Alarm> startingWith(String prefix);

    /**
     * @param state as CloudWatch spells it, such as {@code INSUFFICIENT_DATA}
     * @param evaluationState set only if the last evaluation was incomplete or failed
     */
    record Alarm(
            String name,
            String state,
            String reason,
            @Nullable String evaluationState) {}
}
