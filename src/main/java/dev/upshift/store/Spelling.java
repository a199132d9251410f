package dev.upshift.store;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the word that a mistyped one was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** Returns empty if no word is close. Case, hyphens and underscores are ignored. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        String word = bare(typed);
        return known.stream()
                .filter(candidate -> isClose(word, bare(candidate)))
                .min(Comparator.comparingInt(candidate -> distance(word, bare(candidate))));
    }

    private static boolean isClose(String word, String candidate) {
        boolean overlaps = Math.min(word.length(), candidate.length()) >= 3
                && (candidate.contains(word) || word.contains(candidate));
        return overlaps || distance(word, candidate) <= Math.max(2, candidate.length() / 3);
    }

    private static String bare(String word) {
        return word.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
    }

    /** Computes the Levenshtein distance, one row at a time. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
