/** Models how nodes and pods take IP addresses from subnets. */
@NullMarked
package dev.upshift.policy.network;

import org.jspecify.annotations.NullMarked;
