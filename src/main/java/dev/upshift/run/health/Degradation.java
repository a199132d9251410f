package dev.upshift.run.health;

import dev.upshift.model.Finding;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A workload that serves worse than its baseline says. That is normal for a short time while its pods move.
 *
 * @param down it has no Ready pod
 * @param damagedSince since when there is evidence that moving pods do not explain it; missing while there is none
 */
public record Degradation(
        Finding finding,
        Instant since,
        Instant lastSeen,
        boolean down,
        @Nullable Instant damagedSince) {

    public boolean isDamage() {
        return damagedSince != null;
    }

    public boolean isDamageOlderThan(Duration age, Instant now) {
        return damagedSince != null && !damagedSince.plus(age).isAfter(now);
    }
}
