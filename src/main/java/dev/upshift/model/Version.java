package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The version of an add-on or an image, such as {@code v1.11.4-eksbuild.14}. It keeps its text, and compares by its
 * {@link VersionKey}. A leading {@code v} and words such as {@code minimal} make no difference, but {@code rc} does.
 */
public final class Version implements Comparable<Version> {
    private static final Pattern FORM =
            Pattern.compile("[vV]?(\\d{1,9})\\.(\\d{1,9})(?:\\.(\\d{1,18}))?([-+._][0-9A-Za-z._+-]*)?");

    private final String text;
    private final int major;
    private final int minor;
    private final long patch;
    private final VersionKey key;

    private Version(Matcher form) {
        text = form.group();
        major = Integer.parseInt(form.group(1));
        minor = Integer.parseInt(form.group(2));
        patch = form.group(3) == null ? 0 : Long.parseLong(form.group(3));
        key = VersionKey.of(text).orElseThrow().withEksBuildOnly();
    }

    @JsonCreator
    public static Version parse(String text) {
        return tryParse(text)
                .orElseThrow(() ->
                        new IllegalArgumentException("'" + text + "' is not a version such as v1.11.4-eksbuild.2"));
    }

    public static Optional<Version> tryParse(String text) {
        Matcher form = FORM.matcher(text.strip());
        return form.matches() ? Optional.of(new Version(form)) : Optional.empty();
    }

    public int major() {
        return major;
    }

    public int minor() {
        return minor;
    }

    public long patch() {
        return patch;
    }

    /** A release candidate, or the snapshot of a commit. */
    public boolean isPrerelease() {
        return !key.prerelease().isEmpty();
    }

    /** As {@link #isBefore}, whatever EKS's build numbers are. */
    public boolean precedes(Version other) {
        return compareRelease(other) < 0;
    }

    /** Without a leading {@code v}. */
    public String bare() {
        return text.replaceFirst("^[vV]", "");
    }

    /** Such as 1.9 for 1.9.2. */
    public Version minorRelease() {
        return parse(major + "." + minor);
    }

    public boolean namesPatch() {
        return bare().matches("\\d+\\.\\d+\\.\\d.*");
    }

    /** For kube-proxy, whose releases are Kubernetes's own. */
    public KubeVersion asKubeVersion() {
        return new KubeVersion(major, minor);
    }

    /** Compares the upstream releases alone, whatever EKS's build numbers are. */
    public int compareRelease(Version other) {
        return key.compareRelease(other.key);
    }

    public boolean isBefore(Version other) {
        return compareTo(other) < 0;
    }

    public boolean isAtLeast(Version other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(Version other) {
        return key.compareTo(other.key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Version version && compareTo(version) == 0;
    }

    @Override
    public int hashCode() {
        return key.hashCode();
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }
}
