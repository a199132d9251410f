/** A model of EKS and the EC2 around it. It refuses what AWS refuses, and knows nothing of plans. */
@NullMarked
package dev.upshift.sandbox.eks;

import org.jspecify.annotations.NullMarked;
