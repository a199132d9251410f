/** Which releases of a component support which Kubernetes versions. */
@NullMarked
package dev.upshift.policy.controller;

import org.jspecify.annotations.NullMarked;
