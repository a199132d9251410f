/** Where pods can run, and what it costs to evict or restart them. */
@NullMarked
package dev.upshift.policy.scheduling;

import org.jspecify.annotations.NullMarked;
