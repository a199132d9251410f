package dev.upshift.check;

import dev.upshift.check.Rule.Situation;
import dev.upshift.model.KubeVersion;
import java.util.Set;

/** An upcoming change of the control plane's version. */
public record ControlPlaneMove(KubeVersion to, ProjectedVersions projected, Set<Situation> situations) {
    public boolean is(Situation situation) {
        return situations.contains(situation);
    }

    public boolean isForced() {
        return is(Situation.FORCED);
    }
}
