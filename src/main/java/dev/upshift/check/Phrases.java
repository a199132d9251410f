package dev.upshift.check;

import static java.util.stream.Collectors.joining;

import dev.upshift.model.Finding;
import dev.upshift.model.aws.Issue;
import java.util.Collection;
import java.util.List;

/** Text fragments that findings share. */
public final class Phrases {
    private static final int MOST_NAMED = 3;

    private Phrases() {}

    /** Such as "a, b, c and 4 more". */
    public static String some(Collection<?> items) {
        String named = items.stream().limit(MOST_NAMED).map(String::valueOf).collect(joining(", "));
        return items.size() <= MOST_NAMED ? named : named + " and " + (items.size() - MOST_NAMED) + " more";
    }

    /** The first finding's summary, and how many more there are. */
    public static String first(List<Finding> findings) {
        return findings.get(0).summary() + (findings.size() == 1 ? "" : " (And " + (findings.size() - 1) + " more.)");
    }

    /** Ends a sentence about a resource's state with what EKS reports about it. */
    public static String reporting(List<Issue> issues) {
        return issues.isEmpty()
                ? "."
                : ": " + issues.stream().map(Issue::toString).collect(joining("; "));
    }
}
