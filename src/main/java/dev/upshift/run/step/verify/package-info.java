/** The handlers that change nothing themselves: verification, hooks and manual steps. */
@NullMarked
package dev.upshift.run.step.verify;

import org.jspecify.annotations.NullMarked;
