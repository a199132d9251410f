package dev.upshift.model.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The keys of a settings section that name node groups. In a key, {@code *} is any run of characters. */
public final class NamePatterns {
    private NamePatterns() {}

    /** The entry with exactly this name, or else that of the longest pattern that matches it. */
    public static <V> Optional<V> entryFor(String name, Map<String, V> entries) {
        return closestKeys(name, entries.keySet()).stream().findFirst().map(entries::get);
    }

    /** The keys that fit the name best, in order. There are several only if patterns of the same length match it. */
    public static List<String> closestKeys(String name, Set<String> keys) {
        if (keys.contains(name)) {
            return List.of(name);
        }
        List<String> matching =
                keys.stream().filter(key -> matches(key, name)).sorted().toList();
        int longest = matching.stream().mapToInt(String::length).max().orElse(0);
        return matching.stream().filter(key -> key.length() == longest).toList();
    }

    public static boolean matches(String key, String name) {
        return name.matches(regexOf(key));
    }

    static String regexOf(String pattern) {
        return Arrays.stream(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
