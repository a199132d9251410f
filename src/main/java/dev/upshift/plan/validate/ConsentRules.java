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
Risks risks = new Risks(plan);
for (Step step : plan.steps()) {
step.action().accept(risks).filter(risk -> !plan.consents().contains(risk.flag()))
.forEach(risk -> violations.add(step.id(), risk.description(), "the explicit flag " + risk.flag(), "none"));
}
}
}
