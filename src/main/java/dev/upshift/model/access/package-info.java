/** Permissions in IAM and in Kubernetes RBAC, and the results of checking them. */
@NullMarked
package dev.upshift.model.access;

import org.jspecify.annotations.NullMarked;
