/** Makes a step's change through Terraform. */
@NullMarked
package dev.upshift.run.step.terraform;

import org.jspecify.annotations.NullMarked;
