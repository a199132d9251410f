/** Reads Terraform files into blocks and attributes, with the place of each value. Nothing is evaluated. */
@NullMarked
package dev.upshift.manifest.hcl;

import org.jspecify.annotations.NullMarked;
