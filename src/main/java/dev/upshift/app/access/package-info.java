/** The permissions that Upshift needs: printing them, and testing them before a plan changes anything. */
@NullMarked
package dev.upshift.app.access;

import org.jspecify.annotations.NullMarked;
