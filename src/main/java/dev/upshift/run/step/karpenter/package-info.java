/** The handlers that change NodePools and EC2NodeClasses, and follow drift. */
@NullMarked
package dev.upshift.run.step.karpenter;

import org.jspecify.annotations.NullMarked;
