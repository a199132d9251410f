/** The handlers that upgrade the control plane, or roll it back. */
@NullMarked
package dev.upshift.run.step.controlplane;

import org.jspecify.annotations.NullMarked;
