/** Models where pods can run, and the disruption that evicting or restarting them causes. */
@NullMarked
package dev.upshift.policy.scheduling;

import org.jspecify.annotations.NullMarked;
