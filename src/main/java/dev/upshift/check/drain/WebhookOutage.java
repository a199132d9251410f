package dev.upshift.check.drain;

import com.google.auto.service.AutoService;
import dev.upshift.catalog.Explained;
import dev.upshift.catalog.Subject;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.RuleId;
import dev.upshift.model.Severity;
import dev.upshift.model.Source;
import dev.upshift.model.kube.FeatureUsage;
import dev.upshift.model.kube.Inventory;
import dev.upshift.model.kube.LabelSelector;
import dev.upshift.model.kube.Pod;
import dev.upshift.policy.scheduling.Selectors;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds admission webhooks that fail closed, and so reject all matching requests while they have no Ready pod. */
@AutoService(Explained.class)
public final class WebhookOutage extends Rule {

    public WebhookOutage() {
        super(
                waivedIn(Situation.EMPTY_NODEGROUP),
                Subject.DRAINING.rule(
                        RuleId.WEBHOOK_SINGLE_POD,
                        "An admission webhook that fails closed (failurePolicy: Fail) rejects all matching requests while its only pod is rescheduled. This is a blocker if it intercepts pods or nodes, because its own pod may then fail to start again.",
                        "Give it a second replica on another node."),
                Subject.DRAINING.rule(
                        RuleId.WEBHOOK_WITHOUT_PDB,
                        "An admission webhook that fails closed (failurePolicy: Fail) intercepts pods, and one drain can evict all of its own pods. This is a blocker if they share a node and the webhook intercepts their namespace or kube-system, because nothing could then start them again.",
                        "Give its pods a PDB, and exclude its own namespace and kube-system with a namespaceSelector."),
                Subject.DRAINING.rule(
                        RuleId.WEBHOOK_UNAVAILABLE,
                        "An admission webhook that fails closed (failurePolicy: Fail) has no Ready pod, or no Service. This is a blocker if it intercepts pods or nodes, because evicted pods could not be recreated and new nodes could not start their pods.",
                        "Fix its pods, or delete the webhook configuration if its software is gone."),
                Subject.DRAINING.rule(
                        RuleId.WEBHOOK_ON_EVICTIONS,
                        "A webhook on pods/eviction can refuse or delay an eviction, regardless of what the PDBs allow. EKS fails the update if a node is not empty after 15 minutes.",
                        "Find out which evictions it refuses, and for how long."));
    }

    /** The pods behind one or more webhooks. */
    private record Backend(String namespace, LabelSelector pods) {}

    @Override
    public Stream<Finding> beforeReplacement(NodeReplacement update, Evidence evidence) {
        if (!update.evicts() || !evidence.snapshot().wasRead(Source.Type.PODS)) {
            return Stream.empty();
        }
        // One fix serves all the webhooks of a backend, so only the most harmful one is reported.
        Map<Backend, Inventory.Webhook> worst = new LinkedHashMap<>();
        evidence.inventory().webhooks().stream()
                .sorted(Comparator.comparing((Inventory.Webhook webhook) -> !webhook.guardsRestart())
                        .thenComparing(webhook -> !webhook.guardsPods())
                        .thenComparing(Inventory.Webhook::optIn))
                .forEach(webhook -> worst.putIfAbsent(new Backend(webhook.namespace(), webhook.pods()), webhook));
        Inventory inventory = evidence.inventory();
        return Stream.of(
                        worst.values().stream().flatMap(webhook -> judge(webhook, update, evidence).stream()),
                        inventory
                                .traits(FeatureUsage.Kind.POD_WEBHOOK_WITHOUT_SERVICE)
                                .map(WebhookOutage::withoutService),
                        inventory.traits(FeatureUsage.Kind.EVICTION_WEBHOOK).map(WebhookOutage::onEvictions))
                .flatMap(Function.identity());
    }

    private static Optional<Finding> judge(Inventory.Webhook webhook, NodeReplacement update, Evidence evidence) {
        List<Pod> pods = evidence.podsIn(webhook.namespace()).stream()
                .filter(pod -> serves(webhook, pod))
                .toList();
        List<Pod> ready = pods.stream().filter(Pod::ready).toList();
        if (ready.isEmpty()) {
            return Optional.of(down(
                    webhook,
                    !pods.isEmpty() || evidence.terminatingPods().stream().anyMatch(pod -> serves(webhook, pod))));
        }
        if (!ready.stream().allMatch(pod -> evidence.isEvictedBy(update, pod))) {
            return Optional.empty();
        }
        if (ready.size() == 1) {
            return Optional.of(Finding.of(RuleId.WEBHOOK_SINGLE_POD, severity(webhook))
                    .about(webhook.configuration())
                    .saying(
                            "Webhook %s fails closed, and its only pod, %s, is on %s. While that pod is rescheduled, %s."
                                    .formatted(
                                            webhook.name(), ready.get(0).ref().path(), update.nodes(), effect(webhook)),
                            "Give it a second replica, on another node."));
        }
        // Upshift's own drain keeps one pod of each workload Ready.
        boolean isProtected =
                update.isOwnDrain() || !evidence.budgetsOf(ready.get(0)).isEmpty();
        return isProtected || !webhook.guardsPods() ? Optional.empty() : unprotected(webhook, ready, update);
    }

    private static boolean serves(Inventory.Webhook webhook, Pod pod) {
        return pod.namespace().equals(webhook.namespace()) && Selectors.matches(webhook.pods(), pod.labels());
    }

    private static Optional<Finding> unprotected(Inventory.Webhook webhook, List<Pod> ready, NodeReplacement update) {
        boolean oneNode = ready.stream().map(Pod::node).distinct().count() == 1;
        if (!oneNode && !webhook.guardsRestart()) {
            return Optional.empty();
        }
        Object place = oneNode ? "node " + ready.get(0).node() : update.nodes();
        String effect = webhook.guardsRestart()
                ? "it can keep its own pods or those of kube-system from starting again"
                : effect(webhook);
        Severity severity = oneNode && webhook.guardsRestart() ? Severity.BLOCKER : Severity.WARNING;
        return Optional.of(
                Finding.of(RuleId.WEBHOOK_WITHOUT_PDB, severity)
                        .about(webhook.configuration())
                        .saying(
                                "Webhook %s fails closed, and all its %d pods are on %s with no PDB. If they are evicted together, %s."
                                        .formatted(webhook.name(), ready.size(), place, effect),
                                "Give its pods a PDB with minAvailable: 1, and exclude its own namespace and kube-system with a namespaceSelector."));
    }

    private static Finding down(Inventory.Webhook webhook, boolean hasPods) {
        // The leftover injector of an old Istio revision harms nothing, unless a namespace still has its label.
        boolean mayBeUnused = webhook.optIn() && !webhook.guardsRestart() && !hasPods;
        Finding.Builder finding = Finding.of(
                        RuleId.WEBHOOK_UNAVAILABLE, mayBeUnused ? Severity.WARNING : severity(webhook))
                .about(webhook.configuration());
        return (hasPods ? finding.mayPass() : finding)
                .saying(
                        "Webhook %s fails closed and has no Ready pod in namespace %s, so %s."
                                .formatted(webhook.name(), webhook.namespace(), effect(webhook)),
                        "Fix its pods. If its software was removed, delete " + webhook.configuration() + ".");
    }

    private static Finding withoutService(FeatureUsage usage) {
        return Finding.blocker(RuleId.WEBHOOK_UNAVAILABLE)
                .about(usage.object())
                .saying(
                        "Webhook %s fails closed and its Service does not exist, so no pod that it intercepts can be created or evicted."
                                .formatted(usage.detail()),
                        "Install its software again, or delete " + usage.object() + ".");
    }

    private static Finding onEvictions(FeatureUsage usage) {
        return Finding.info(RuleId.WEBHOOK_ON_EVICTIONS)
                .about(usage.object())
                .saying(
                        "Webhook " + usage.detail() + " intercepts evictions, and can delay or block a drain.",
                        "Check that it allows each eviction within 15 minutes.");
    }

    private static Severity severity(Inventory.Webhook webhook) {
        return webhook.guardsPods() ? Severity.BLOCKER : Severity.WARNING;
    }

    private static String effect(Inventory.Webhook webhook) {
        return webhook.guardsPods()
                ? "no pod that it intercepts can be created or evicted"
                : "the requests that it intercepts are rejected";
    }

    /** Replacing nodes repairs a webhook whose pods crash, unless it would refuse its own new pods. */
    @Override
    public Finding inRollback(Finding finding, NodeReplacement update, Evidence evidence) {
        List<Inventory.Webhook> damaged = evidence.inventory().webhooks().stream()
                .filter(webhook -> webhook.configuration().equals(finding.object()))
                .filter(webhook -> evidence.podsIn(webhook.namespace()).stream()
                        .anyMatch(pod -> !pod.ready() && Selectors.matches(webhook.pods(), pod.labels())))
                .toList();
        if (damaged.isEmpty() || finding.severity() == Severity.INFO) {
            return finding;
        }
        String relax = "set its failurePolicy to Ignore until its own pods are Ready.";
        return damaged.stream().anyMatch(Inventory.Webhook::guardsRestart)
                ? finding.withFix("It would reject the pods that the rollback needs to repair it, so first " + relax)
                : finding.softened()
                        .withFix("The rollback continues despite this. If pods are not created again, " + relax);
    }
}
