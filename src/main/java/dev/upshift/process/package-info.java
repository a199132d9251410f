/** Starts the user's own programs, without a shell. */
@NullMarked
package dev.upshift.process;

import org.jspecify.annotations.NullMarked;
