package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import dev.upshift.model.settings.Settings;
import org.jspecify.annotations.Nullable;

/**
 * The options of one {@code check}.
 *
 * @param kubectl the version of the user's kubectl, if one is installed
 * @param settings the settings that a plan would be made with
 */
public record CheckRequest(KubeVersion to, @Nullable KubeVersion kubectl, Settings settings) {
    public CheckRequest(KubeVersion to, @Nullable KubeVersion kubectl) {
        this(to, kubectl, Settings.DEFAULTS);
    }
}
