/** The adapter for the user's own terraform or tofu, and the readers of what they write. */
@NullMarked
package dev.upshift.terraform;

import org.jspecify.annotations.NullMarked;
