/** Which add-on versions a cluster should go through, and whether they accept its configuration. */
@NullMarked
package dev.upshift.policy.addon;

import org.jspecify.annotations.NullMarked;
