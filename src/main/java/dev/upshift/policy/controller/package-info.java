/** Chooses the releases of a component that support each Kubernetes version. */
@NullMarked
package dev.upshift.policy.controller;

import org.jspecify.annotations.NullMarked;
