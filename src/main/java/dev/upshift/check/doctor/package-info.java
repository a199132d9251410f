/** Diagnoses a stuck cluster. Each finding gives the cause, the evidence and the next command. */
@NullMarked
package dev.upshift.check.doctor;

import org.jspecify.annotations.NullMarked;
