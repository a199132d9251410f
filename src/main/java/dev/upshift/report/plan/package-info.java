/** Plans, runbooks and the progress of a run. */
@NullMarked
package dev.upshift.report.plan;

import org.jspecify.annotations.NullMarked;
