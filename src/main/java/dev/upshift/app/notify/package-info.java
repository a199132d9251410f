/** Tells people and other systems how a run is going. Nothing here can change, delay or fail a run. */
@NullMarked
package dev.upshift.app.notify;

import org.jspecify.annotations.NullMarked;
