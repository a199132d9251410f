/** The commands that help a user to get started. */
@NullMarked
package dev.upshift.cli.setup;

import org.jspecify.annotations.NullMarked;
