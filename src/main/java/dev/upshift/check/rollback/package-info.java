/** Whether the last hop can be undone. */
@NullMarked
package dev.upshift.check.rollback;

import org.jspecify.annotations.NullMarked;
