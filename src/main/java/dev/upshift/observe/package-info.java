/** Reads a cluster through its ports into a {@link dev.upshift.model.snapshot.Snapshot}. */
package dev.upshift.observe;
