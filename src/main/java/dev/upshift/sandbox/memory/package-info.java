/**
 * A simulated Kubernetes cluster in memory, with scheduling, rollouts and evictions, at the time that the caller
 * supplies.
 */
@NullMarked
package dev.upshift.sandbox.memory;

import org.jspecify.annotations.NullMarked;
