/** One handler per action. A handler looks, or makes one change; it never waits. */
package dev.upshift.run.step;
