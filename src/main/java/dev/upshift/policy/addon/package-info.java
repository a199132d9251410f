/** Chooses the add-on versions that a cluster goes through, and checks that they accept its configuration. */
@NullMarked
package dev.upshift.policy.addon;

import org.jspecify.annotations.NullMarked;
