/** Why a cluster is stuck: the cause, the evidence and the next command. */
@NullMarked
package dev.upshift.check.doctor;

import org.jspecify.annotations.NullMarked;
