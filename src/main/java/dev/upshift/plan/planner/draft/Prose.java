package dev.upshift.plan.planner.draft;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Formats counts and lists for the sentences that explain a plan. */
public final class Prose {
    private static final int MOST_NAMED = 5;

    private Prose() {}

    /** Such as "1 node" and "3 nodes". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /** Such as "a, b and c". */
    public static String all(Collection<?> things) {
        List<String> names = things.stream().map(String::valueOf).toList();
        int last = names.size() - 1;
        return last < 1
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }

    /** Such as "a, b, c, d, e and 12 more". */
    public static String some(Collection<?> things) {
        if (things.size() <= MOST_NAMED + 1) {
            return all(things);
        }
        List<Object> shown = new ArrayList<>(things.stream().limit(MOST_NAMED).toList());
        shown.add((things.size() - MOST_NAMED) + " more");
        return all(shown);
    }
}
