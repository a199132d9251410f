package dev.upshift.model.controller;

import dev.upshift.model.ObjectRef;
import org.jspecify.annotations.Nullable;

/**
 * The Helm release or GitOps object that installed a controller's workload, and the workload's AWS identity.
 *
 * @param roleArn from its service account's annotation
 * @param deliveredBy the Argo CD Application, or the Flux HelmRelease or Kustomization, that its labels or annotations
 *     name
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
