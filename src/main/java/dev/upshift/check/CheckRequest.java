package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} is asked about.
 *
 * @param kubectl the version of the user's own, if there is one
 * @param settings those that a plan would be made with
 */
public record CheckRequest(KubeVersion to, @Nullable KubeVersion kubectl, Settings settings) {
    public CheckRequest(KubeVersion to, @Nullable KubeVersion kubectl) {
        this(to, kubectl, Settings.DEFAULTS);
    }
}
