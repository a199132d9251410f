package dev.upshift.plan.validate;

import dev.upshift.model.Names;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.NodeSet;
import dev.upshift.plan.Action;
import dev.upshift.plan.Consent;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.MigrationAction;
import dev.upshift.plan.Origin;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Checks that no step overrides a PDB or an insight, or loses data or a setting, without an explicit flag. */
record ConsentRules(Plan plan, Violations violations) {

    void check() {
        Map<NodeSet, List<Origin.Hazard>> hazards = new HashMap<>();
        plan.origin().kubelets().forEach(set -> hazards.put(set.nodes(), set.restartHazards()));
        for (Step step : plan.steps()) {
            Action action = step.action();
            checkPods(step);
            if (action instanceof Action.UpgradeControlPlane hop && hop.force()) {
                require(
                        step,
                        "forcing the control plane upgrade",
                        Consent.Kind.FORCE_INSIGHTS,
                        hop.to().toString());
            } else if (action instanceof Action.RollBackControlPlane back && back.force()) {
                require(
                        step,
                        "forcing the rollback",
                        Consent.Kind.FORCE_INSIGHTS,
                        back.to().toString());
            } else if (action instanceof Action.ScaleWorkload scale && !plan.goesOffline()) {
                require(
                        step,
                        "stopping " + scale.workload(),
                        Consent.Kind.ALLOW_RESTART,
                        scale.workload().path());
            } else if (action instanceof Action.RollNodegroup roll && roll.force()) {
                require(step, "forcing node group " + roll.name(), Consent.Kind.FORCE_NODEGROUP, roll.name());
            } else if (action instanceof Action.AdoptAddon adoption) {
                checkLosses(step, adoption);

            } else if (action instanceof Action.RestartWorkload restart) {
                ObjectRef workload = restart.workload();
                checkHazards(step, workload, hazards.getOrDefault(NodeSet.fargate(workload), List.of()));
            }
        }
    }

    private void checkPods(Step step) {
        if (step.action() instanceof MigrationAction.MoveWorkload workload) {
            checkHazards(step, workload.workload(), workload.hazards());
        } else if (step.action() instanceof MigrationAction.DrainNodes drain) {
            drain.losses().forEach(lost -> require(step, "evicting " + lost, Consent.Kind.ALLOW_EVICTION, lost.path()));
        } else if (step.action() instanceof ControllerChange.UpgradeController upgrade
                && !upgrade.dropsValues().isEmpty()) {
            require(step, "dropping " + upgrade.dropsValues(), Consent.Kind.UNPIN_IMAGE, upgrade.name());
        }
    }

    private void checkLosses(Step step, Action.AdoptAddon adoption) {
        String addon = adoption.name().addonName();
        for (String path : adoption.loses()) {
            require(step, "losing " + path + " of add-on " + addon, Consent.Kind.ACCEPT_LOSS, addon + ":" + path);
        }
    }

    private void checkHazards(Step step, ObjectRef workload, List<Origin.Hazard> hazards) {
        if (!hazards.isEmpty()) {
            String named = hazards.stream().map(Names::of).collect(Collectors.joining(", "));
            require(step, "restarting " + workload + " (" + named + ")", Consent.Kind.ALLOW_RESTART, workload.path());
        }
    }

    private void require(Step step, String risk, Consent.Kind kind, String name) {
        Consent consent = new Consent(kind, name);
        if (!plan.consents().contains(consent)) {
            violations.add(step.id(), risk, "the explicit flag " + consent, "none");
        }
    }
}
