package dev.upshift.model.aws;

import dev.upshift.model.Version;
import java.util.List;
import java.util.Optional;

/**
 * The result of validating one add-on's configuration values against the schemas of the versions that a plan may
 * install. It names keys, and never holds a value.
 *
 * @param configured whether the add-on has values, or would get some when it is adopted
 * @param verdicts a version that has none was not checked
 */
public record AddonValuesCheck(String addon, boolean configured, List<Verdict> verdicts) {

    /** The version accepts the values if there is no rejection. */
    public record Verdict(Version version, List<Rejection> rejections) {}

    /** @param path the keys from the top down; it ends at a list when the fault is inside one */
    public record Rejection(List<String> path, Cause cause) {
        /** Such as {@code node.updateStrategy}. */
        public String key() {
            return path.isEmpty() ? "the whole document" : String.join(".", path);
        }
    }

    public enum Cause {
        UNKNOWN_KEY,
        MISSING_KEY,
        INVALID_VALUE
    }

    public Optional<Verdict> verdictOn(Version version) {
        return verdicts.stream()
                .filter(verdict -> verdict.version().equals(version))
                .findFirst();
    }
}
