/** The contract of a handler, and what all handlers share. */
@NullMarked
package dev.upshift.run.step.api;

import org.jspecify.annotations.NullMarked;
