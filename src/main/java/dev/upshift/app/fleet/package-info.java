/** Reads, plans and applies across a fleet. Each cluster gets an ordinary plan, and an ordinary run. */
@NullMarked
package dev.upshift.app.fleet;

import org.jspecify.annotations.NullMarked;
