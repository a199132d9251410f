/** The title of each action, and the commands that carry it out by hand. */
@NullMarked
package dev.upshift.report.commands;

import org.jspecify.annotations.NullMarked;
