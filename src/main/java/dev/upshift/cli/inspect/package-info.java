/** The commands that read a cluster or a file, and report what they find. */
@NullMarked
package dev.upshift.cli.inspect;

import org.jspecify.annotations.NullMarked;
