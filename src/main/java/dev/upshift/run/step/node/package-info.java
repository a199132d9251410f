/** The handlers that update, drain and wait for nodes. */
@NullMarked
package dev.upshift.run.step.node;

import org.jspecify.annotations.NullMarked;
