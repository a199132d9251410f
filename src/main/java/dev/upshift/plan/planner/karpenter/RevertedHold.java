package dev.upshift.plan.planner.karpenter;

import dev.upshift.model.Finding;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.controller.NodePool;

/**
 * A NodePool whose drift cannot be held, because Argo CD or Flux would restore its disruption budgets from git.
 *
 * @param named the settings name the owner, which overrides what the NodePool shows
 */
record RevertedHold(NodePool pool, Owner owner, boolean named) {

    Finding finding(KubeVersion firstUpgrade) {
        String summary =
                ("%s would revert a hold on NodePool %s, so the plan has none. Karpenter starts to replace its nodes within minutes of each control plane upgrade,"
                                + " before the add-ons are updated. Only the NodePool's own disruption budgets limit that: Upshift cannot stop it when an application fails.")
                        .formatted(owner.title(), pool.name());
        String leaveAlone = owner == Owner.ARGO_CD
                ? "In its Application, list /spec/disruption/budgets of the NodePool under ignoreDifferences, and add the sync option RespectIgnoreDifferences=true."
                : "Suspend the Kustomization or HelmRelease that applies it until the upgrade has ended.";
        String fix = "To get a hold: " + leaveAlone + " Then put {object: NodePool/" + pool.name()
                + ", owner: upshift} first under owners in the settings, and plan again."
                + (named
                        ? ""
                        : " A NodePool whose manifest has no spec.disruption.budgets is held without any of that.");
        return Finding.warning(RuleId.NODES_REPLACED_UNASKED)
                .at(firstUpgrade)
                .about(pool.ref())
                .saying(summary, fix);
    }
}
