package dev.upshift.fuzz;

import java.io.IOException;
import java.util.Locale;

/** Jazzer's way in. The property {@code fuzz.parser} names the parser. */
public final class FuzzTarget {
    private static final FuzzedParser PARSER = FuzzedParser.valueOf(
            System.getProperty("fuzz.parser").toUpperCase(Locale.ROOT).replace('-', '_'));

    private FuzzTarget() {}

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        PARSER.feed(bytes);
    }
}
