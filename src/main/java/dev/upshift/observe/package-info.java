/** Reads a cluster through its ports into a {@link dev.upshift.model.Snapshot}. */
package dev.upshift.observe;
