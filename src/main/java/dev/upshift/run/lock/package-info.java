/** The cluster's lock, and the little that a run must remember because the world cannot show it. */
package dev.upshift.run.lock;
