/** The planners: pure functions from a snapshot, the catalog and the user's options to a plan. */
package dev.upshift.plan.planner;
