package dev.upshift.plan.validate;

import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;

/** Checks that no step overrides a PDB or an insight, or loses data or a setting, without an explicit flag. */
record ConsentRules(Plan plan, Violations violations) {

    void check() {
        Risks risks = new Risks(plan);
        for (Step step : plan.steps()) {
            step.action()
                    .accept(risks)
                    .filter(risk -> !plan.consents().contains(risk.flag()))
                    .forEach(risk ->
                            violations.add(step.id(), risk.description(), "the explicit flag " + risk.flag(), "none"));
        }
    }
}
