/** The commands. Each parses its flags, calls {@code app}, and renders the result. */
@NullMarked
package dev.upshift.cli;

import org.jspecify.annotations.NullMarked;
