/** What keeps Karpenter from replacing its nodes, or from being upgraded. */
@NullMarked
package dev.upshift.policy.karpenter;

import org.jspecify.annotations.NullMarked;
