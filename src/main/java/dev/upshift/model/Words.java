package dev.upshift.model;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** English for counts and lists. */
public final class Words {
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");
    private static final int MOST_NAMED = 5;

    private Words() {}

    /** Such as "1 step" or "3 steps", for nouns whose plural adds an s. */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as "a, b and c". */
    public static String list(Collection<?> things) {
        List<String> items = things.stream().map(String::valueOf).toList();
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** With a full stop, unless it ends a sentence already. */
    public static String sentence(String text) {
        String stripped = text.strip();
        return stripped.isEmpty() || ".!?".indexOf(stripped.charAt(stripped.length() - 1)) >= 0
                ? stripped
                : stripped + ".";
    }

    /** Such as "a, b, c, d, e and 4 more". */
    public static String some(Collection<?> items) {
        String named = items.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(", "));
        return items.size() <= MOST_NAMED ? named : named + " and " + (items.size() - MOST_NAMED) + " more";
    }

    /** The first finding's summary, and how many more there are. */
    public static String first(List<Finding> findings) {
        return findings.get(0).summary() + (findings.size() == 1 ? "" : " (And " + (findings.size() - 1) + " more.)");
    }

    /** As one word of a shell command, whatever it contains. A leading = is quoted too, since zsh expands it. */
    public static String quoted(String word) {
        return PLAIN_WORD.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
