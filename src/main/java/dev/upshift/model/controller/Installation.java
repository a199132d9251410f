package dev.upshift.model.controller;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.Owner;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Helm release or GitOps object that installed a workload, and the workload's AWS identity.
 *
 * @param roleArn from its service account's annotation; read only for the components of the catalog
 * @param deliveredBy the Argo CD Application, or the Flux HelmRelease or Kustomization, that its labels or annotations
 *     name
 * @param delivery missing if that object is in another cluster, or could not be read
 */
public record Installation(
        ObjectRef workload,
        @Nullable ObjectRef release,
        String serviceAccount,
        @Nullable String roleArn,
        @Nullable ObjectRef deliveredBy,
        @Nullable Delivery delivery) {
    /** Whether the marks on the workload name an object of this tool. The settings may name another owner. */
    public boolean isDeliveredBy(Owner owner) {
        return deliveredBy != null && owner == (deliveredBy.is(ObjectKind.APPLICATION) ? Owner.ARGO_CD : Owner.FLUX);
    }

    /** Sentences that say where the workload's source is. */
    public List<String> whereabouts(Owner owner) {
        if (!isDeliveredBy(owner)) {
            return List.of();
        }
        return Stream.concat(
                        Stream.of("It comes from the " + owner.title() + " " + deliveredBy + "."),
                        Stream.ofNullable(delivery).flatMap(known -> known.whereabouts().stream()))
                .toList();
    }

    public Installation(
            ObjectRef workload, @Nullable ObjectRef release, String serviceAccount, @Nullable String roleArn) {
        this(workload, release, serviceAccount, roleArn, null, null);
    }
}
