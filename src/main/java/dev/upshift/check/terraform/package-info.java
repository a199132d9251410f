/** The guard: rules over a Terraform plan. */
@NullMarked
package dev.upshift.check.terraform;

import org.jspecify.annotations.NullMarked;
