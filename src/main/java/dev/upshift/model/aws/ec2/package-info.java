/** The EC2 and Auto Scaling resources behind a cluster's nodes. */
@NullMarked
package dev.upshift.model.aws.ec2;

import org.jspecify.annotations.NullMarked;
