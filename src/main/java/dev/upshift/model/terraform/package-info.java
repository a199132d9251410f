/**
 * The parts of a Terraform plan or state that Upshift keeps: addresses, effects and a few attributes of EKS's
 * resources.
 */
@NullMarked
package dev.upshift.model.terraform;

import org.jspecify.annotations.NullMarked;
