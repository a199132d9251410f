/** Plans the upgrades of controllers and of other components that run in the cluster. */
@NullMarked
package dev.upshift.plan.planner.controller;

import org.jspecify.annotations.NullMarked;
