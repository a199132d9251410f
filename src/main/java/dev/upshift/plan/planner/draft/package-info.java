/** What every planner works with: the indexed snapshot, and the plan that is being written. */
@NullMarked
package dev.upshift.plan.planner.draft;

import org.jspecify.annotations.NullMarked;
