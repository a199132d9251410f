/** Plans an upgrade during which the cluster has no nodes. */
@NullMarked
package dev.upshift.plan.planner.offline;

import org.jspecify.annotations.NullMarked;
