package dev.upshift.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Files that ship inside the jar, under {@code dev/upshift/}. */
public final class Bundled {
    private Bundled() {}

    public static String text(String name) {
        return find(name).orElseThrow(() -> new IllegalStateException(name + " is not in the jar"));
    }

    public static Optional<String> find(String name) {
        try (InputStream in = Bundled.class.getResourceAsStream("/dev/upshift/" + name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
