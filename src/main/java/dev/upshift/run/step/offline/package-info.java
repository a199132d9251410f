/** The handlers that take a cluster's nodes away, and bring them back. */
@NullMarked
package dev.upshift.run.step.offline;

import org.jspecify.annotations.NullMarked;
