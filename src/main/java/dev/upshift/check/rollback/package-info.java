/** Checks whether the last control plane upgrade can be rolled back. */
@NullMarked
package dev.upshift.check.rollback;

import org.jspecify.annotations.NullMarked;
