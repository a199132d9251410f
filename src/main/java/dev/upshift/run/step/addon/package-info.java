/** The handlers that update and adopt add-ons. */
@NullMarked
package dev.upshift.run.step.addon;

import org.jspecify.annotations.NullMarked;
