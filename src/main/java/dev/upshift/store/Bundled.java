package dev.upshift.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Files that ship inside the jar, under {@code dev/upshift/}. */
public final class Bundled {
    private Bundled() {}

    public static String text(String name) {
        try (InputStream in = Bundled.class.getResourceAsStream("/dev/upshift/" + name)) {
            return new String(
                    Objects.requireNonNull(in, name + " is not in the jar").readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
