/** Checks that there is capacity for the pods that a plan moves. */
@NullMarked
package dev.upshift.check.moves;

import org.jspecify.annotations.NullMarked;
