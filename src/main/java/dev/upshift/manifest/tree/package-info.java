/** Parses YAML and JSON into trees that know their lines, within limits that keep a hostile file harmless. */
@NullMarked
package dev.upshift.manifest.tree;

import org.jspecify.annotations.NullMarked;
