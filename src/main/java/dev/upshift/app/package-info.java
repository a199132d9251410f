/** Wires ports, checks, planners and the executor into what each command does. Nothing here prints. */
@NullMarked
package dev.upshift.app;

import org.jspecify.annotations.NullMarked;
