package dev.upshift.release;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The headings under which entries are merged. */
final class Categories {
    static final String URGENT = "Urgent upgrade notes";
    static final String BREAKING = "Breaking changes";
    static final String OTHER = "Notes";

    /** How Kubernetes's projects mark an urgent note that stands among other changes. */
    static final Pattern ACTION_REQUIRED = Pattern.compile("(?i)(?<!\\bno )(?<!\\bno \\w{1,10} )\\baction required\\b");

    /** @param spellings matches the heading in lower case, without its punctuation */
    private record Usual(String name, String spellings) {}

    private static final List<Usual> USUAL = List.of(
            new Usual(
                    URGENT,
                    "urgent( upgrade)? notes?|actions? required( before upgrading)?|(important )?upgrade notes?"),
            new Usual(BREAKING, "breaking.*|major changes"),
            new Usual("Added", "add(ed|s)?"),
            new Usual("Changed", "change[ds]?"),
            new Usual("Deprecated", "deprecated"),
            new Usual("Removed", "removed?"),
            new Usual("Fixed", "(bug ?)?fix(ed|es)?"),
            new Usual("Security", "security"));

    /** Any other category keeps its own name, and comes last. */
    static final Comparator<String> ORDER =
            Comparator.comparingLong(Categories::rankOf).thenComparing(Comparator.naturalOrder());

    private Categories() {}

    static String of(String heading) {
        String words = heading.replaceAll(":\\w+:|[^\\p{L}\\p{N} ]", "").strip().toLowerCase(Locale.ROOT);
        return USUAL.stream()
                .filter(usual -> words.matches(usual.spellings()))
                .map(Usual::name)
                .findFirst()
                .orElse(words.isEmpty() ? OTHER : heading);
    }

    /** Whether everything under this heading, whatever its own headings, belongs at the top of the notes. */
    static boolean isLifted(String category) {
        return category.equals(URGENT) || category.equals(BREAKING);
    }

    /** Whether the heading names a kind of change, such as "Notable Changes", and not one particular change. */
    static boolean isKind(String category) {
        return rankOf(category) < USUAL.size()
                || category.matches("(?i)\\W*(\\w+ )?(changes|features|fixes|improvements|miscellaneous)\\W*");
    }

    private static long rankOf(String name) {
        return USUAL.stream().takeWhile(usual -> !usual.name().equals(name)).count();
    }
}
