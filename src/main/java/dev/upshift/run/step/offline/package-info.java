/** The handlers that scale a cluster's nodes to zero for an offline upgrade, and back up. */
@NullMarked
package dev.upshift.run.step.offline;

import org.jspecify.annotations.NullMarked;
