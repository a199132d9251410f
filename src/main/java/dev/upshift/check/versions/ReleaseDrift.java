package dev.upshift.check.versions;

import dev.upshift.check.Evidence;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.release.Release;
import dev.upshift.policy.CurrentRelease;
import dev.upshift.policy.ReleaseDeviation;
import java.util.stream.Stream;

/** Reports where a cluster differs from the release that it should run. */
public final class ReleaseDrift {
    private ReleaseDrift() {}

    public static Stream<Finding> of(Release release, Evidence evidence) {
        return ReleaseDeviation.allOf(new CurrentRelease(evidence.snapshot(), evidence.catalog()), release).stream()
                .map(deviation -> deviation.pinned() == null
                        ? Finding.warning(RuleId.RELEASE_UNPINNED)
                                .about(deviation.object())
                                .saying(deviation.toString(), "Add it to the release, or remove it from the cluster.")
                        : Finding.blocker(RuleId.RELEASE_DRIFT)
                                .about(deviation.object())
                                .saying(
                                        deviation.toString(),
                                        deviation.runs() == null || deviation.isAhead()
                                                ? "Change the cluster manually, or use another release."
                                                : "Run 'upshift plan upgrade --release'."));
    }
}
