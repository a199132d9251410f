/** The commands that run a plan, rehearse it, or verify its result. */
@NullMarked
package dev.upshift.cli.apply;

import org.jspecify.annotations.NullMarked;
