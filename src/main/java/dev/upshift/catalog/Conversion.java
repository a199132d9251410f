package dev.upshift.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to move objects from one API version to another.
 *
 * @param from empty for every earlier version
 * @param to empty for every later version
 * @param fields what else has to change, as sentences; missing for a rename
 */
public record Conversion(
        Set<String> kinds,
        Set<String> from,
        Set<String> to,
        Effort effort,
        @Nullable String fields) {
    static final Conversion UNKNOWN = new Conversion(Set.of(), Set.of(), Set.of(), Effort.UNKNOWN, null);

    public enum Effort {
        /** Changing {@code apiVersion} is enough, and the object behaves as before. */
        RENAME,
        /** A rename, except for an object with an empty {@code spec.selector}, whose meaning changes. */
        RENAME_UNLESS_SELECTOR_IS_EMPTY,
        /** Fields or their defaults change as well. */
        FIELDS,
        /** The catalog does not say, so a person has to compare the two versions. */
        UNKNOWN
    }

    boolean covers(String kind, String oldVersion, String newVersion) {
        return kinds.contains(kind)
                && (from.isEmpty() || from.contains(oldVersion))
                && (to.isEmpty() || to.contains(newVersion));
    }
}
