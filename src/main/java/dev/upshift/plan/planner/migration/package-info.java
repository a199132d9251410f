/** Plans moves of pods off a Fargate profile or a node group. */
@NullMarked
package dev.upshift.plan.planner.migration;

import org.jspecify.annotations.NullMarked;
