package dev.upshift.model.release;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.upshift.model.Version;
import dev.upshift.model.VersionKey;
import java.util.Comparator;
import java.util.Optional;

/**
 * A version as a release names it, which may be anything: {@code 1.31.2-gs2}, {@code v1.11.4-eksbuild.14}, an AMI's id. A
 * suffix counts as a later build of the same version, unless it is a word such as {@code rc}.
 */
public record ReleaseVersion(@JsonValue String text) {
    /** Orders the values that are version numbers. */
    public static final Comparator<ReleaseVersion> ORDER = Comparator.comparing(
            version -> VersionKey.of(version.text).orElse(null), Comparator.nullsFirst(Comparator.naturalOrder()));

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public ReleaseVersion {}

    public static ReleaseVersion of(Object version) {
        return new ReleaseVersion(version.toString());
    }

    public boolean isVersion() {
        return VersionKey.of(text).isPresent();
    }

    public boolean isSameAs(ReleaseVersion other) {
        return (isVersion() && other.isVersion()) ? ORDER.compare(this, other) == 0 : text.equals(other.text);
    }

    /** False where either is not a version number. */
    public boolean isBefore(ReleaseVersion other) {
        return isVersion() && other.isVersion() && ORDER.compare(this, other) < 0;
    }

    /** Without a leading v. */
    public String bare() {
        return isVersion() ? text.replaceFirst("^[vV]", "") : text;
    }

    public Optional<Version> asVersion() {
        return Version.tryParse(text);
    }

    @Override
    public String toString() {
        return text;
    }
}
