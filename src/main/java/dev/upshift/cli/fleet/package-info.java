/** The commands for many clusters at once. */
@NullMarked
package dev.upshift.cli.fleet;

import org.jspecify.annotations.NullMarked;
