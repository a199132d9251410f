/** The commands that make and show plans. */
@NullMarked
package dev.upshift.cli.plan;

import org.jspecify.annotations.NullMarked;
