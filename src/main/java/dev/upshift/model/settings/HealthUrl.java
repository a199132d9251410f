package dev.upshift.model.settings;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A URL that must answer a GET with the given status, or without one with any 2xx. */
public record HealthUrl(
        @Key.Shorthand URI url,
        @Key.Range(min = 100, max = 599) @Nullable Integer status) {}
