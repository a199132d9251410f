/** Rules about capacity: for the pods that a node group update evicts, and for the instances that it launches. */
@NullMarked
package dev.upshift.check.fit;

import org.jspecify.annotations.NullMarked;
