/** Edits versions in the files of a repository, and changes no other byte. */
@NullMarked
package dev.upshift.fix;

import org.jspecify.annotations.NullMarked;
