/** A pinned set of versions, and the differences between two. */
@NullMarked
package dev.upshift.model.release;

import org.jspecify.annotations.NullMarked;
