/** A cluster as it was read at one moment, and the records that are derived from that. */
@NullMarked
package dev.upshift.model.snapshot;

import org.jspecify.annotations.NullMarked;
