package dev.upshift.sandbox.spec;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The quirks that are switched on.
 *
 * @param throttleEvery one AWS call in so many is throttled for longer than the SDK would retry it; 0 for none
 */
public record Quirks(Set<Quirk> on, int throttleEvery) {
    public static final Quirks NONE = new Quirks(Set.of(), 0);

    /** The quirks that users of EKS have reported. A sandbox has these unless it is told otherwise. */
    public static final Quirks DOCUMENTED = NONE.with(Quirk.HIDDEN_CONFLICT, Quirk.STATUS_LAGS, Quirk.VERSION_FLIPS);

    public Quirks {
        on = Collections.unmodifiableSet(new TreeSet<>(on));
    }

    public boolean has(Quirk quirk) {
        return on.contains(quirk);
    }

    public Quirks with(Quirk... quirks) {
        Set<Quirk> changed = new TreeSet<>(on);
        changed.addAll(List.of(quirks));
        return new Quirks(changed, throttleEvery);
    }

    public Quirks without(Quirk... quirks) {
        Set<Quirk> changed = new TreeSet<>(on);
        List.of(quirks).forEach(changed::remove);
        return new Quirks(changed, throttleEvery);
    }
}
