package dev.upshift.model.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.RuleId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of rendering a release's installed chart with its stored values, and comparing that with its stored manifest.
 *
 * @param integers JSON pointers to the values that must reach Helm as integers. From a file they would be floats.
 * @param differences each names an object and a field, and never a value
 * @param doubt why the comparison is incomplete, or its differences may be harmless
 */
public record Reproduction(
        List<String> integers,
        List<String> differences,
        @Nullable String doubt) {
    public static final Reproduction EXACT = new Reproduction(List.of(), List.of(), null);
    private static final int MOST_NAMED = 5;

    public Optional<Finding> finding(ObjectRef release) {
        String named = String.join("; ", differences.subList(0, Math.min(MOST_NAMED, differences.size())))
                + (differences.size() > MOST_NAMED ? "; and " + (differences.size() - MOST_NAMED) + " more" : "");
        if (doubt != null) {
            String changes = differences.isEmpty() ? "" : " These may change: " + named + ".";
            return Optional.of(
                    Finding.warning(RuleId.RELEASE_NOT_COMPARED)
                            .about(release)
                            .saying(
                                    "It is unknown whether an upgrade preserves everything that Helm release %s has now. %s%s"
                                            .formatted(release.path(), doubt, changes),
                                    "If it was installed with a post-renderer, upgrade it yourself. Otherwise compare 'helm get manifest' before and after."));
        }
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        Finding.blocker(RuleId.RELEASE_DIFFERS)
                                .about(release)
                                .saying(
                                        "The chart and the values of Helm release %s do not reproduce its stored manifest, so an upgrade would lose changes such as those of a post-renderer: %s."
                                                .formatted(release.path(), named),
                                        "Move these changes into the release's values, or upgrade it yourself in the way that it was installed. To accept the loss, ignore this finding in the settings."));
    }
}
