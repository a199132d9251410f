/** The flags, the terminal and the base classes that all commands share. */
@NullMarked
package dev.upshift.cli.support;

import org.jspecify.annotations.NullMarked;
