package dev.upshift.app.access;

import dev.upshift.model.ObjectKind;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.access.Permission;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Kubernetes permissions behind each kind of change. */
final class RbacNeeds {
    private static final String SYSTEM = "kube-system";

    static final Need LOCK = Need.of(new Permission.Rbac("patch", "coordination.k8s.io", "leases", SYSTEM, "upshift"));
    static final Need FIRST_LOCK =
            Need.of(new Permission.Rbac("create", "coordination.k8s.io", "leases", SYSTEM, null));
    static final Need CORDON = inCluster("patch", "", "nodes", null);
    static final Need GET_NODES = inCluster("get", "", "nodes", null);
    static final Need DELETE_PODS = inCluster("delete", "", "pods", null);

    private RbacNeeds() {}

    static Stream<Need> backups() {
        return Stream.of("get", "create").map(verb -> inNamespace(verb, "", "secrets", SYSTEM));
    }

    static Need inCluster(String verb, String group, String resource, @Nullable String name) {
        return Need.of(new Permission.Rbac(verb, group, resource, null, name));
    }

    static Need inNamespace(String verb, String group, String resource, @Nullable String namespace) {
        return Need.of(new Permission.Rbac(verb, group, resource, namespace, null));
    }

    /** Of a Deployment, StatefulSet, DaemonSet or CronJob. */
    static Need onWorkload(String verb, ObjectRef workload) {
        String group = workload.is(ObjectKind.CRON_JOB) ? "batch" : "apps";
        return Need.of(new Permission.Rbac(verb, group, pluralOf(workload), workload.namespace(), workload.name()));
    }

    static Need onWebhooks(String verb, ObjectRef configuration) {
        return inCluster(verb, "admissionregistration.k8s.io", pluralOf(configuration), configuration.name());
    }

    static Need onNodePool(String verb, @Nullable String name) {
        return inCluster(verb, "karpenter.sh", "nodepools", name);
    }

    /** Helm also writes every object of the chart, and which those are shows only when it runs. */
    static Stream<Need> helm(ObjectRef release) {
        return Stream.concat(
                Stream.of("list", "create", "update")
                        .map(verb -> inNamespace(verb, "", "secrets", release.namespace())),
                Stream.of(Need.of(Permission.Rbac.EVERYTHING).perhaps()));
    }

    private static String pluralOf(ObjectRef object) {
        return object.kind().toLowerCase(Locale.ROOT) + "s";
    }
}
