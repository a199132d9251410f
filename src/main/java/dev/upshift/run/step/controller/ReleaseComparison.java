package dev.upshift.run.step.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.Chart;
import dev.upshift.model.controller.ReleaseHistory;
import dev.upshift.model.controller.Reproduction;
import dev.upshift.plan.ControllerChange;
import dev.upshift.plan.Step;
import dev.upshift.port.ReadPorts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells, before anything is changed, whether upgrading a Helm release would lose something that it has now. */
public record ReleaseComparison(ReadPorts ports) {
    /** The findings about every release that these steps have yet to upgrade. */
    public List<Finding> before(List<Step> steps) {
        Map<ObjectRef, Chart> upgrades = new LinkedHashMap<>();
        for (Step step : steps) {
            if (step.action() instanceof ControllerChange.UpgradeController upgrade) {
                upgrades.putIfAbsent(upgrade.release(), upgrade.chart());
            } else if (step.action() instanceof ControllerChange.UpgradeCrds crds && crds.release() != null) {
                upgrades.putIfAbsent(crds.release(), crds.chart());
            }
        }
        return upgrades.entrySet().stream()
                .flatMap(
                        upgrade -> of(ports.helmStorage().history(upgrade.getKey()), upgrade.getValue())
                                .finding(upgrade.getKey())
                                .stream())
                .toList();
    }

    Reproduction of(ReleaseHistory history, Chart next) {
        return history.deployed()
                .or(history::latest)
                .map(revision -> ports.helmStorage().stored(history.release(), revision.number()))
                .map(stored -> ports.helm().reproduce(stored, next, ports.kube().serverVersion()))
                .orElse(Reproduction.EXACT);
    }
}
