package dev.upshift.check.rollback;

import dev.upshift.catalog.Explained;
import dev.upshift.check.Evidence;
import dev.upshift.check.NodeReplacement;
import dev.upshift.check.Rule;
import dev.upshift.model.Finding;
import dev.upshift.model.kube.Compute;
import dev.upshift.model.kube.Inventory;
import dev.upshift.policy.scheduling.Selectors;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the node replacement rules for a rollback, so that the damage that the rollback repairs does not block it. */
public final class RollbackRolls {
    private static final List<Rule> RULES = Explained.all(Rule.class);
    private static final String NODEGROUP_UNHEALTHY = "nodegroup-unhealthy";
    private static final Set<String> DAMAGE =
            Set.of("workload-unhealthy", "pod-unhealthy", "addon-unhealthy", "cluster-unhealthy");
    private static final Set<String> HELD_BY_PDB = Set.of("crashing-pod-holds-budget", "budget-no-room");
    private static final Set<String> WEBHOOK =
            Set.of("webhook-unavailable", "webhook-single-pod", "webhook-without-pdb");

    private RollbackRolls() {}

    public static List<Finding> before(NodeReplacement roll, Evidence evidence) {
        return RULES.stream()
                .flatMap(rule -> rule.beforeRoll(roll, evidence))
                .map(finding -> judge(finding, roll, evidence))
                .toList();
    }

    /**
     * For {@code check}, which has no override flags: only what EKS would refuse blocks, and a plan's other blockers
     * warn.
     */
    static Stream<Finding> beforePlanning(NodeReplacement roll, Evidence evidence) {
        return before(roll, evidence).stream()
                .filter(Finding::blocks)
                .map(finding -> finding.rule().equals(NODEGROUP_UNHEALTHY) && !finding.mayPass()
                        ? finding
                        : finding.softened());
    }

    private static Finding judge(Finding finding, NodeReplacement roll, Evidence evidence) {
        String rule = finding.rule();
        if (DAMAGE.contains(rule)) {
            return finding.softened().withFix("The rollback continues despite this, and checks it again at the end.");
        }
        if (WEBHOOK.contains(rule)) {
            return aboutWebhook(finding, evidence);
        }
        if (HELD_BY_PDB.contains(rule)) {
            return heldByPdb(finding, roll);
        }
        if (rule.equals(NODEGROUP_UNHEALTHY) && finding.blocks() && !finding.mayPass()) {
            return finding.withFix(
                    "EKS refuses to update a node group in this state, even in a rollback, and no flag changes"
                            + " that. Fix the issues that EKS reports, or move the pods and delete the node group. Then plan"
                            + " again.");
        }
        return finding;
    }

    private static Finding heldByPdb(Finding finding, NodeReplacement roll) {
        if (roll.consented()) {
            return finding.withFix("Nothing: as you asked, EKS deletes the pods that the PDB protects.");
        }
        if (roll.nodes().compute() != Compute.MANAGED || roll.handedOff()) {
            // Whoever replaces these nodes honors the PDB, and Upshift has no flag that overrides it for them.
            return finding.softened()
                    .withFix("These nodes cannot be drained until the PDB allows it. If the pods cannot recover on"
                            + " them, relax the PDB until the rollback is over.");
        }
        return finding.withFix(("If the pods cannot recover before the rollback, plan it with --force-nodegroup %s. EKS"
                        + " then deletes the pods that any PDB protects on that node group, including database pods."
                        + " Or relax this PDB until the rollback is over.")
                .formatted(roll.nodes().name()));
    }

    /** Replacing nodes repairs a webhook whose pods crash, unless it would refuse its own new pods. */
    private static Finding aboutWebhook(Finding finding, Evidence evidence) {
        List<Inventory.Webhook> damaged = evidence.inventory().webhooks().stream()
                .filter(webhook -> webhook.configuration().equals(finding.object()))
                .filter(webhook -> evidence.podsIn(webhook.namespace()).stream()
                        .anyMatch(pod -> !pod.ready() && Selectors.matches(webhook.pods(), pod.labels())))
                .toList();
        if (damaged.isEmpty()) {
            return finding;
        }
        String relax = "set its failurePolicy to Ignore until its own pods are Ready.";
        return damaged.stream().anyMatch(Inventory.Webhook::guardsRestart)
                ? finding.withFix("It would reject the pods that the rollback needs to repair it, so first " + relax)
                : finding.softened()
                        .withFix("The rollback continues despite this. If pods are not created again, " + relax);
    }
}
