/** The handlers that move pods, create node groups, and delete node groups and Fargate profiles. */
@NullMarked
package dev.upshift.run.step.migration;

import org.jspecify.annotations.NullMarked;
