/** Finds the steps of a plan that try new nodes, and that a run undoes if the applications fail on them. */
@NullMarked
package dev.upshift.plan.trial;

import org.jspecify.annotations.NullMarked;
