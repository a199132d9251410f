/**
 * Reads YAML, JSON, charts and Helm's release storage, and reports the API versions and features that their objects
 * use.
 */
@NullMarked
package dev.upshift.manifest;

import org.jspecify.annotations.NullMarked;
