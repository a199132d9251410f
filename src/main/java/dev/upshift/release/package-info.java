/** Release files, changelogs, and the notes between two releases. */
@NullMarked
package dev.upshift.release;

import org.jspecify.annotations.NullMarked;
