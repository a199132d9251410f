package dev.upshift.model.aws;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A health issue, or the error of a failed update. The code is AWS's own, such as {@code PodEvictionFailure}. */
public record Issue(String code, String message, List<String> resourceIds) {
    @Override
    public String toString() {
        return code + ": " + message + (resourceIds.isEmpty() ? "" : " (" + String.join(", ", resourceIds) + ")");
    }

    /** Ends a sentence about a resource's state with what EKS reports about it. */
    public static String reporting(List<Issue> issues) {
        return issues.isEmpty()
                ? "."
                : ": " + issues.stream().map(Issue::toString).collect(joining("; "));
    }
}
