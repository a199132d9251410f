/** The route that every request takes: directly, or through the proxy that the environment names. */
@NullMarked
package dev.upshift.net;

import org.jspecify.annotations.NullMarked;
