/** YAML, JSON, charts and Helm's storage in; the API versions and traits of their objects out. */
@NullMarked
package dev.upshift.manifest;

import org.jspecify.annotations.NullMarked;
