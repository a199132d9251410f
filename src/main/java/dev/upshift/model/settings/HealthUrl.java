package dev.upshift.model.settings;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A URL that must answer a GET with the given status, or without one with any 2xx. */
public record HealthUrl(URI url, @Nullable Integer status) {}
