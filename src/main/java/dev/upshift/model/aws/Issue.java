package dev.upshift.model.aws;

import java.util.List;

/** A health issue, or the error of a failed update. The code is AWS's own, such as {@code PodEvictionFailure}. */
public record Issue(String code, String message, List<String> resourceIds) {
    @Override
    public String toString() {
        return code + ": " + message + (resourceIds.isEmpty() ? "" : " (" + String.join(", ", resourceIds) + ")");
    }
}
