/** A Kubernetes cluster in memory: scheduling, rollouts and evictions, on whatever time it is told. */
@NullMarked
package dev.upshift.sandbox.memory;

import org.jspecify.annotations.NullMarked;
