/** Runs a plan on a sandbox copy of its cluster. */
@NullMarked
package dev.upshift.app.rehearsal;

import org.jspecify.annotations.NullMarked;
