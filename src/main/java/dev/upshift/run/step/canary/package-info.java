/** The handlers that try a new node version on a temporary node group. */
@NullMarked
package dev.upshift.run.step.canary;

import org.jspecify.annotations.NullMarked;
