/** The handlers that move pods, and that create and delete the places where they run. */
@NullMarked
package dev.upshift.run.step.migration;

import org.jspecify.annotations.NullMarked;
