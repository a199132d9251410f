/** The executor: one thread and one loop that observe the cluster and carry out a plan's remaining steps. */
package dev.upshift.run;
