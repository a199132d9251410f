/** Turns the JSON of Kubernetes objects into the model's records, and back. */
@NullMarked
package dev.upshift.kube.mapping;

import org.jspecify.annotations.NullMarked;
