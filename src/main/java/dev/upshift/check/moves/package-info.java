/** Whether pods that a plan moves have somewhere to go. */
@NullMarked
package dev.upshift.check.moves;

import org.jspecify.annotations.NullMarked;
