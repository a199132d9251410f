/** Replaces single values in the text of a file, and prints the difference. */
@NullMarked
package dev.upshift.fix.text;

import org.jspecify.annotations.NullMarked;
