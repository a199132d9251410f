/** Finds the component versions that the files of a repository pin. */
@NullMarked
package dev.upshift.manifest.pins;

import org.jspecify.annotations.NullMarked;
