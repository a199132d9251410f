package dev.upshift.model.terraform;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.Version;
import java.util.Optional;

/** An attribute's value. Rules may compare a sensitive one, but its {@link #toString} never shows it. */
public record Value(String text, boolean sensitive) {
    public boolean is(String other) {
        return text.equals(other);
    }

    public Optional<KubeVersion> asKubeVersion() {
        return KubeVersion.tryParse(text);
    }

    public Optional<Version> asVersion() {
        return Version.tryParse(text);
    }

    public Optional<Integer> asCount() {
        return text.matches("\\d{1,9}") ? Optional.of(Integer.valueOf(text)) : Optional.empty();
    }

    @Override
    public String toString() {
        return sensitive ? "(sensitive)" : text;
    }
}
