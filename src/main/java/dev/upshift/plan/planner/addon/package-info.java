/** Plans the updates, adoption and rollback of add-ons. */
@NullMarked
package dev.upshift.plan.planner.addon;

import org.jspecify.annotations.NullMarked;
