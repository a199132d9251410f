/** Rules about software that runs in the cluster and supports only some Kubernetes versions. */
@NullMarked
package dev.upshift.check.components;

import org.jspecify.annotations.NullMarked;
