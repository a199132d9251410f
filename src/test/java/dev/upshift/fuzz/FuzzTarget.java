package dev.upshift.fuzz;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Jazzer's way in. The property {@code fuzz.parser} names the parser. */
public final class FuzzTarget {
    private static final FuzzedParser PARSER = FuzzedParser.valueOf(
            System.getProperty("fuzz.parser").toUpperCase(Locale.ROOT).replace('-', '_'));

    private FuzzTarget() {}

    /** Classes are instrumented as they load. On a busy machine, that would pass for a hang of the first input. */
    public static void fuzzerInitialize() throws IOException {
        try (Stream<Path> seeds = Files.list(PARSER.corpus())) {
            for (Path seed : seeds.toList()) {
                PARSER.feed(Files.readAllBytes(seed));
            }
        }
    }

    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
        PARSER.feed(bytes);
    }
}
