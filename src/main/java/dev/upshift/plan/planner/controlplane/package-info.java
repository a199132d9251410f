/** Plans control plane upgrades. */
@NullMarked
package dev.upshift.plan.planner.controlplane;

import org.jspecify.annotations.NullMarked;
