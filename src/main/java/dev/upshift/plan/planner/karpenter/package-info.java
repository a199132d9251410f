/** Plans how Karpenter's drift is held and released. */
@NullMarked
package dev.upshift.plan.planner.karpenter;

import org.jspecify.annotations.NullMarked;
