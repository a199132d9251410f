/** Findings and errors, as text and as SARIF. */
@NullMarked
package dev.upshift.report.findings;

import org.jspecify.annotations.NullMarked;
