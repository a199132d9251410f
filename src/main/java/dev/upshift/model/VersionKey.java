package dev.upshift.model;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The one ordering of versions: by their numbers, then a prerelease before its release, then by build. Semantic
 * versioning does not fit, because it would read {@code -eksbuild.2} as a prerelease.
 *
 * @param numbers without trailing zeros, so that 1.2 is 1.2.0
 * @param prerelease the words and numbers of a suffix such as {@code rc.1}; empty for a release
 * @param build those of any other suffix, such as {@code eksbuild.14}, {@code gs2} or a date
 */
public record VersionKey(List<BigInteger> numbers, List<String> prerelease, List<String> build)
        implements Comparable<VersionKey> {
    private static final Pattern FORM = Pattern.compile("v?(\\d++(?:\\.\\d++){0,9}+)([-+_.].*)?");
    private static final Pattern TOKEN = Pattern.compile("\\d+|[a-z]+");
    private static final Pattern COMMIT = Pattern.compile("[-._](?=\\d*+[a-f])[0-9a-f]{7,40}$");
    private static final Pattern BUILD_START = Pattern.compile("\\+|eksbuild|$");
    private static final Set<String> EARLY = Set.of("alpha", "beta", "rc", "pre", "preview", "dev", "snapshot");
    private static final String EKS_BUILD = "eksbuild";

    /** kube-proxy's image has this word in its tag, and the add-on version that it belongs to does not. */
    private static final String VARIANT = "minimal";

    public static Optional<VersionKey> of(String text) {
        Matcher form = FORM.matcher(text.toLowerCase(Locale.ROOT));
        if (!form.matches()) {
            return Optional.empty();
        }
        List<BigInteger> numbers = new ArrayList<>(
                tokens(form.group(1)).stream().map(BigInteger::new).toList());
        while (!numbers.isEmpty() && numbers.get(numbers.size() - 1).signum() == 0) {
            numbers.remove(numbers.size() - 1);
        }
        String suffix = Objects.requireNonNullElse(form.group(2), "");
        String head = BUILD_START.split(suffix, 2)[0];
        boolean early = tokens(head).stream().anyMatch(EARLY::contains)
                || COMMIT.matcher(head).find();
        int buildStart = early ? head.length() : 0;
        return Optional.of(new VersionKey(
                List.copyOf(numbers), tokens(suffix.substring(0, buildStart)), tokens(suffix.substring(buildStart))));
    }

    /** An image's other suffixes, such as {@code distroless}, name a variant of the same release. */
    VersionKey withEksBuildOnly() {
        int at = build.indexOf(EKS_BUILD);
        return new VersionKey(
                numbers, prerelease, at < 0 ? List.of() : build.subList(at, Math.min(at + 2, build.size())));
    }

    /** Compares without the build suffixes. */
    int compareRelease(VersionKey other) {
        int order = Arrays.compare(numbers.toArray(BigInteger[]::new), other.numbers.toArray(BigInteger[]::new));
        if (order == 0) {
            order = Boolean.compare(prerelease.isEmpty(), other.prerelease.isEmpty());
        }
        return order != 0 ? order : compare(prerelease, other.prerelease);
    }

    @Override
    public int compareTo(VersionKey other) {
        int order = compareRelease(other);
        return order != 0 ? order : compare(build, other.build);
    }

    private static int compare(List<String> one, List<String> other) {
        return Arrays.compare(one.toArray(String[]::new), other.toArray(String[]::new), VersionKey::compareTokens);
    }

    /** Numbers go by value and come before words, which go by the alphabet. */
    private static int compareTokens(String one, String other) {
        boolean numeric = Character.isDigit(one.charAt(0)) && Character.isDigit(other.charAt(0));
        return numeric && one.length() != other.length()
                ? Integer.compare(one.length(), other.length())
                : one.compareTo(other);
    }

    private static List<String> tokens(String text) {
        return TOKEN.matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.equals(VARIANT))
                .map(token -> token.startsWith("0") ? new BigInteger(token).toString() : token)
                .toList();
    }
}
