/** The handler interface, and the classes that all handlers share. */
@NullMarked
package dev.upshift.run.step.api;

import org.jspecify.annotations.NullMarked;
