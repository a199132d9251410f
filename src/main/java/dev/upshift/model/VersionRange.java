package dev.upshift.model;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A range in Helm's notation, such as {@code >=1.25.0-0 <1.33.0-0}. What follows a patch number is ignored. */
public final class VersionRange {
    private static final String VERSION =
            "v?(\\d{1,4}|[xX*])(?:\\.(\\d{1,4}|[xX*]))?(?:\\.(\\d{1,4}|[xX*]))?(?:[-+][\\w.+-]+)?";
    private static final Pattern TERM =
            Pattern.compile("\\G[\\s,]*+(>=|=>|<=|=<|!=|~>|[<>=~^])?\\s*+" + VERSION + "(?=[\\s,]|$)");
    private static final Pattern FROM_TO = Pattern.compile("(?<!\\S)(\\S++)\\s++-\\s++(\\S++)");
    private static final long PATCHES = 10_000;
    private static final long[] UNITS = {PATCHES * PATCHES * PATCHES, PATCHES * PATCHES, PATCHES, 1};

    /** More patch releases than any minor version of Kubernetes has had. */
    private static final int PATCH_RELEASES = 40;

    private final List<LongPredicate> alternatives;

    private VersionRange(List<LongPredicate> alternatives) {
        this.alternatives = alternatives;
    }

    public static Optional<VersionRange> tryParse(String text) {
        List<LongPredicate> alternatives = new ArrayList<>();
        for (String alternative : text.split("\\|\\|", -1)) {
            String terms = FROM_TO.matcher(alternative.strip()).replaceAll(">=$1 <=$2");
            List<LongPredicate> all = new ArrayList<>();
            int end = -1;
            for (Matcher term = TERM.matcher(terms); term.find(); end = term.end()) {
                all.add(term(term));
            }
            if (end != terms.length()) {
                return Optional.empty();
            }
            alternatives.add(version -> all.stream().allMatch(term -> term.test(version)));
        }
        return Optional.of(new VersionRange(alternatives));
    }

    /** A version with parts left out stands for all that start with it. */
    private static LongPredicate term(Matcher term) {
        int given = 0;
        long first = 0;
        while (given < 3 && requireNonNullElse(term.group(given + 2), "").matches("\\d+")) {
            first += Long.parseLong(term.group(given + 2)) * UNITS[given + 1];
            given++;
        }
        return compare(requireNonNullElse(term.group(1), "="), first, given);
    }

    private static LongPredicate compare(String operator, long first, int given) {
        long past = first + UNITS[given];
        return switch (operator) {
            case ">=", "=>" -> version -> version >= first;
            case "<=", "=<" -> version -> version < past;
            case ">" -> version -> version >= past;
            case "<" -> version -> version < first;
            case "!=" -> within(first, UNITS[given]).negate();
            case "~", "~>" -> within(first, UNITS[Math.min(given, 2)]);
            case "^" -> within(first, UNITS[Math.min(given, 1)]);
            default -> within(first, UNITS[given]);
        };
    }

    private static LongPredicate within(long first, long unit) {
        return version -> version >= first && version / unit == first / unit;
    }

    public boolean holdsSomePatchOf(KubeVersion version) {
        return patchesOf(version).anyMatch(this::holds);
    }

    public boolean holdsEveryPatchOf(KubeVersion version) {
        return patchesOf(version).allMatch(this::holds);
    }

    private boolean holds(long version) {
        return alternatives.stream().anyMatch(alternative -> alternative.test(version));
    }

    private static LongStream patchesOf(KubeVersion version) {
        long first = version.major() * UNITS[1] + version.minor() * UNITS[2];
        return LongStream.range(first, first + PATCH_RELEASES);
    }
}
