package dev.upshift.plan;

import dev.upshift.catalog.Catalog;
import dev.upshift.catalog.Components;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.kube.Interception;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Workload;
import dev.upshift.model.snapshot.Snapshot;
import dev.upshift.policy.scheduling.Selectors;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the webhooks that would reject a write while the cluster has no nodes, and so must fail open meanwhile. */
public record OutageWebhooks(Snapshot snapshot, Catalog catalog) {

    private static final String SYSTEM = "kube-system";
    private static final String NAME_LABEL = "kubernetes.io/metadata.name";
    private static final Map<String, String> UPSHIFT_LABELS = Map.of("app.kubernetes.io/managed-by", "upshift");
    private static final List<String> AUTOSCALERS = List.of(Components.CLUSTER_AUTOSCALER, Components.KARPENTER);

    public List<Inventory.Webhook> all() {
        return snapshot.inventory().webhooks().stream()
                .filter(webhook -> webhook.guardsRestart() || refusesWrite(webhook.intercepts()))
                .toList();
    }

    /** Returns a blocker for each such webhook that the plan does not set to fail open. */
    public List<Finding> missingFrom(Plan plan) {
        return all().stream()
                .filter(webhook -> plan.actions(Action.SetFailurePolicy.class)
                        .map(Action.SetFailurePolicy::webhook)
                        .noneMatch(planned -> planned.name().equals(webhook.name())
                                && planned.configuration()
                                        .kind()
                                        .equals(webhook.configuration().kind())
                                && planned.configuration()
                                        .name()
                                        .equals(webhook.configuration().name())))
                .map(webhook -> Finding.blocker(RuleId.WEBHOOK_BLOCKS_OUTAGE)
                        .about(webhook.configuration())
                        .keyedBy(webhook.name())
                        .saying(
                                "Webhook %s fails closed, and would refuse writes that are needed while the cluster has no nodes. The plan does not set it to fail open."
                                        .formatted(webhook.name()),
                                "Create a new plan, and apply it with --supersede."))
                .toList();
    }

    private boolean refusesWrite(@Nullable Interception asked) {
        return asked != null && asked.writes().stream().anyMatch(write -> selects(asked, write));
    }

    /** A namespace selector has no effect on objects that have no namespace. */
    private boolean selects(Interception asked, Interception.Write write) {
        Snapshot.Kubernetes cluster = snapshot.kubernetes();
        return switch (write) {
            case BACKUP_SECRET, LEASE -> asked.kubeSystem() && Selectors.matches(asked.objects(), UPSHIFT_LABELS);
            case NODE -> cluster.nodes().stream().anyMatch(node -> Selectors.matches(asked.objects(), node.labels()));
            case POD_DELETION ->
                cluster.pods().stream()
                        .anyMatch(pod -> !pod.staysWithNode()
                                && maySelect(asked, pod.namespace())
                                && Selectors.matches(asked.objects(), pod.labels()));
            case SCALING ->
                running(AUTOSCALERS)
                        .anyMatch(workload -> maySelect(asked, workload.namespace()) && maySelect(asked, workload));
            case AUTOSCALER_START ->
                running(AUTOSCALERS)
                        .anyMatch(workload -> selectsByName(asked, workload.namespace()) && maySelect(asked, workload));
            case NODE_POOL -> running(List.of(Components.KARPENTER)).findAny().isPresent();
            case ADDON_OBJECT -> asked.kubeSystem() && maySelectAddon(asked);
            case ADDON_CLUSTER_OBJECT -> maySelectAddon(asked);
        };
    }

    private Stream<Workload> running(List<String> components) {
        return snapshot.kubernetes().workloads().stream()
                .filter(workload -> components.stream().anyMatch(id -> catalog.runs(id, workload.template())));
    }

    private boolean maySelectAddon(Interception asked) {
        return snapshot.kubernetes().workloads().stream()
                .anyMatch(workload -> workload.namespace().equals(SYSTEM) && maySelect(asked, workload));
    }

    /** A snapshot has the labels of a workload's pods only. Charts put those on their other objects too, or none. */
    private static boolean maySelect(Interception asked, Workload workload) {
        return Selectors.matches(asked.objects(), workload.podLabels()) || Selectors.matches(asked.objects(), Map.of());
    }

    /** Upshift may not list namespaces, so except for kube-system it knows only the label with a namespace's name. */
    private static boolean maySelect(Interception asked, String namespace) {
        LabelSelector byName = new LabelSelector(asked.namespaces().requirements().stream()
                .filter(requirement -> requirement.key().equals(NAME_LABEL))
                .toList());
        return namespace.equals(SYSTEM) ? asked.kubeSystem() : Selectors.matches(byName, Map.of(NAME_LABEL, namespace));
    }

    /**
     * Assumes that the namespace has no opt-in labels, because a sidecar injector that fails open would let pods start
     * without sidecars.
     */
    private static boolean selectsByName(Interception asked, String namespace) {
        return namespace.equals(SYSTEM)
                ? asked.kubeSystem()
                : Selectors.matches(asked.namespaces(), Map.of(NAME_LABEL, namespace));
    }
}
