package dev.upshift.plan.validate;

import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;

/** Checks that no step causes an outage, overrides a safeguard or loses something without an explicit flag. */
record ConsentRules(Plan plan, Violations violations) {

    void check() {
        for (Step step : plan.steps()) {
            Consequences consequences = Consequences.of(step);
            if (consequences.offlineOnly() && !plan.goesOffline()) {
                violations.add(step.id(), "an outage", "the explicit flag --strategy offline", "none");
            }
            for (Consequences.Risk risk : consequences.risks().apply(plan)) {
                if (!plan.consents().contains(risk.flag())) {
                    violations.add(step.id(), risk.description(), "the explicit flag " + risk.flag(), "none");
                }
            }
        }
    }
}
