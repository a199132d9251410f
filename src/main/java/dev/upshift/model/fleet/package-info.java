/** Many clusters, in waves. */
@NullMarked
package dev.upshift.model.fleet;

import org.jspecify.annotations.NullMarked;
