/** Plans how each kind of node gets its new Kubernetes version. */
@NullMarked
package dev.upshift.plan.planner.node;

import org.jspecify.annotations.NullMarked;
