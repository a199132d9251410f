/** The commands that export and compare releases. */
@NullMarked
package dev.upshift.cli.release;

import org.jspecify.annotations.NullMarked;
