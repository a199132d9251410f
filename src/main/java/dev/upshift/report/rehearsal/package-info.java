/** The result of a rehearsal. */
@NullMarked
package dev.upshift.report.rehearsal;

import org.jspecify.annotations.NullMarked;
