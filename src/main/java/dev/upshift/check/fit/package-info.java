/** Rules about room: for the pods that a roll evicts, and for the instances that it launches. */
@NullMarked
package dev.upshift.check.fit;

import org.jspecify.annotations.NullMarked;
