/** The cluster's lock, and the state that a run must record because it cannot be read from the cluster. */
package dev.upshift.run.lock;
