/** The adapter for the user's own helm, 3 or 4. */
@NullMarked
package dev.upshift.helm;

import org.jspecify.annotations.NullMarked;
