/** Records each temporary change before it is made, and undoes only what was recorded. */
@NullMarked
package dev.upshift.run.step.temporary;

import org.jspecify.annotations.NullMarked;
