/** The handlers that upgrade controllers with Helm. */
@NullMarked
package dev.upshift.run.step.controller;

import org.jspecify.annotations.NullMarked;
