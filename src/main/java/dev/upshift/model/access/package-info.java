/** Permissions in IAM and in Kubernetes RBAC, and what a test of them says. */
@NullMarked
package dev.upshift.model.access;

import org.jspecify.annotations.NullMarked;
