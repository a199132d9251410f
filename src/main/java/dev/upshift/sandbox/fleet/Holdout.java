package dev.upshift.sandbox.fleet;

import dev.upshift.model.ObjectRef;

/**
 * A pod that is still on a node that is being drained.
 *
 * @param reason such as the PDB that refused its eviction, or that it is terminating
 */
public record Holdout(ObjectRef pod, String reason) {}
