package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * How a controller's workload got there, and who it is to AWS.
 *
 * @param roleArn from its service account's annotation
 * @param deliveredBy the Argo CD Application, or the Flux HelmRelease or Kustomization, that its marks name
 */
public record Installation(
        ObjectRef workload,
        @Nullable ObjectRef release,
        String serviceAccount,
        @Nullable String roleArn,
        @Nullable ObjectRef deliveredBy) {
    public Installation(
            ObjectRef workload, @Nullable ObjectRef release, String serviceAccount, @Nullable String roleArn) {
        this(workload, release, serviceAccount, roleArn, null);
    }
}
