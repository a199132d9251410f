/** One handler per action. A handler observes the cluster or makes one change; it never waits. */
package dev.upshift.run.step;
