/** The executor: one thread and one loop that take a plan's steps from what the world shows to done. */
package dev.upshift.run;
