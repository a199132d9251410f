package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The version of an add-on or an image, such as {@code v1.11.4-eksbuild.14}. It keeps its text, and compares by its
 * numbers: release first, then EKS's build. A leading {@code v} and words such as {@code minimal} make no difference.
 */
public final class Version implements Comparable<Version> {
    private static final Pattern FORM =
            Pattern.compile("[vV]?(\\d{1,9})\\.(\\d{1,9})(?:\\.(\\d{1,9}))?([-+._][0-9A-Za-z._+-]*)?");
    private static final Pattern BUILD = Pattern.compile("eksbuild\\.(\\d{1,9})");
    private static final Pattern PRERELEASE =
            Pattern.compile("(?i)[-._](rc|alpha|beta|pre|dev|snapshot|[0-9a-f]{7,40}$)");
    private static final Comparator<Version> RELEASE_ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);
    private static final Comparator<Version> ORDER = RELEASE_ORDER.thenComparingInt(Version::build);

    private final String text;
    private final int major;
    private final int minor;
    private final int patch;
    private final int build;

    private Version(Matcher form) {
        text = form.group();
        major = Integer.parseInt(form.group(1));
        minor = Integer.parseInt(form.group(2));
        patch = form.group(3) == null ? 0 : Integer.parseInt(form.group(3));
        Matcher eksBuild = BUILD.matcher(text);
        build = eksBuild.find() ? Integer.parseInt(eksBuild.group(1)) : 0;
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

    public int patch() {
        return patch;
    }

    /** The number after {@code eksbuild.}, or 0. */
    public int build() {
        return build;
    }

    /** A release candidate, or the snapshot of a commit. */
    public boolean isPrerelease() {
        return PRERELEASE.matcher(text).find();
    }

    /** As {@link #isBefore} of the releases alone, where a candidate comes before its release, and before a later candidate. */
    public boolean precedes(Version other) {
        int order = compareRelease(other);
        if (order != 0 || !isPrerelease()) {
            return order < 0;
        }
        return !other.isPrerelease()
                || Comparator.comparingInt(String::length)
                                .thenComparing(String::compareTo)
                                .compare(bare(), other.bare())
                        < 0;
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
        return RELEASE_ORDER.compare(this, other);
    }

    public boolean isBefore(Version other) {
        return compareTo(other) < 0;
    }

    public boolean isAtLeast(Version other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(Version other) {
        return ORDER.compare(this, other);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Version version && compareTo(version) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(major, minor, patch, build);
    }

    @JsonValue
    @Override
    public String toString() {
        return text;
    }
}
