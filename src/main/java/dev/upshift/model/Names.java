package dev.upshift.model;

import java.util.Locale;

/** Spells enum constants for files, flags and output: {@code LOCK_HELD} is {@code lock-held}. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
