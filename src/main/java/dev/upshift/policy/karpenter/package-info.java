/** Finds obstacles to Karpenter's node replacement, and to upgrades of Karpenter itself. */
@NullMarked
package dev.upshift.policy.karpenter;

import org.jspecify.annotations.NullMarked;
