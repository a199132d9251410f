package dev.upshift.release;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The headings under which entries are merged. */
final class Categories {
    static final String BREAKING = "Breaking changes";
    static final String OTHER = "Notes";

    private static final List<String> USUAL =
            List.of(BREAKING, "Added", "Changed", "Deprecated", "Removed", "Fixed", "Security");
    private static final Map<String, String> SPELLINGS = Map.of(
            "breaking.*",
            BREAKING,
            "add(ed|s)?",
            "Added",
            "change[ds]?",
            "Changed",
            "deprecated",
            "Deprecated",
            "removed?",
            "Removed",
            "(bug ?)?fix(ed|es)?",
            "Fixed",
            "security",
            "Security");

    /** Any other category keeps its own name, and comes last. */
    static final Comparator<String> ORDER = Comparator.comparingInt(
                    (String name) -> USUAL.contains(name) ? USUAL.indexOf(name) : USUAL.size())
            .thenComparing(Comparator.naturalOrder());

    private Categories() {}

    static String of(String heading) {
        String words = heading.replaceAll(":\\w+:|[^\\p{L}\\p{N} ]", "").strip().toLowerCase(Locale.ROOT);
        return SPELLINGS.entrySet().stream()
                .filter(spelling -> words.matches(spelling.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(words.isEmpty() ? OTHER : heading);
    }
}
