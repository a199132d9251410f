package dev.upshift.check;

import dev.upshift.model.KubeVersion;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} is asked about.
 *
 * @param kubectl the version of the user's own, if there is one
 */
public record Outlook(KubeVersion to, @Nullable KubeVersion kubectl) {}
