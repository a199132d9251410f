/** The planners: pure functions from a snapshot, the catalog and the user's wishes to a plan. */
package dev.upshift.plan.planner;
