package dev.upshift.model;

import java.util.Locale;

/** How enum constants are spelled in files, flags and output: {@code LOCK_HELD} is {@code lock-held}. */
public final class Names {
    private Names() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
