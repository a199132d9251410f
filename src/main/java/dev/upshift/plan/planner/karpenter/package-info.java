/** Plans how Karpenter's drift is paused and resumed. */
@NullMarked
package dev.upshift.plan.planner.karpenter;

import org.jspecify.annotations.NullMarked;
