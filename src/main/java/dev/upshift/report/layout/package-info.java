/** Pages, tables and line wrapping for the terminal and for Markdown. */
@NullMarked
package dev.upshift.report.layout;

import org.jspecify.annotations.NullMarked;
