/** Turns the answers of the EKS API into the model's records. */
@NullMarked
package dev.upshift.aws.mapping;

import org.jspecify.annotations.NullMarked;
