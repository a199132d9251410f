/** The classes that all planners share: the indexed snapshot, and the plan that is being built. */
@NullMarked
package dev.upshift.plan.planner.draft;

import org.jspecify.annotations.NullMarked;
