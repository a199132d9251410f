package dev.upshift.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Kubernetes minor version, such as 1.36: the unit in which control planes move and skew is counted. */
public record KubeVersion(int major, int minor) implements Comparable<KubeVersion> {
    private static final Pattern FORM =
            Pattern.compile("[vV]?([1-9]\\d{0,2})\\.(0|[1-9]\\d{0,2})(?:\\+|\\.\\d+(?:[-+][0-9A-Za-z.+-]+)?)?");
    private static final Comparator<KubeVersion> ORDER =
            Comparator.comparingInt(KubeVersion::major).thenComparingInt(KubeVersion::minor);

    /** Reads {@code 1.36}, {@code v1.36.2} or a decorated form such as {@code v1.36.2-eks-43840fb}. */
    @JsonCreator
    public static KubeVersion parse(String text) {
        return tryParse(text)
                .orElseThrow(
                        () -> new IllegalArgumentException("'" + text + "' is not a Kubernetes version such as 1.36"));
    }

    public static Optional<KubeVersion> tryParse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches()) {
            return Optional.empty();
        }
        return Optional.of(new KubeVersion(Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2))));
    }

    public KubeVersion next() {
        return new KubeVersion(major, minor + 1);
    }

    public KubeVersion previous() {
        return new KubeVersion(major, minor - 1);
    }

    /** Negative when this version is the newer one. */
    public int minorsBehind(KubeVersion other) {
        return other.minor - minor;
    }

    /** Each version after this one, up to and including the target. */
    public List<KubeVersion> upgradesTo(KubeVersion target) {
        return IntStream.rangeClosed(minor + 1, target.minor)
                .mapToObj(later -> new KubeVersion(major, later))
                .toList();
    }

    public boolean isBefore(KubeVersion other) {
        return compareTo(other) < 0;
    }

    public boolean isAfter(KubeVersion other) {
        return compareTo(other) > 0;
    }

    public boolean isAtLeast(KubeVersion other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(KubeVersion other) {
        return ORDER.compare(this, other);
    }

    @JsonValue
    @Override
    public String toString() {
        return major + "." + minor;
    }
}
