package dev.upshift.plan.validate;

import dev.upshift.plan.Consent;
import dev.upshift.plan.Goal;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What an action does, as the validator works it out for itself.
 *
 * @param version the version that it results in, whoever does the work; manual steps and waits count too
 * @param risks what it may override or lose in a given plan: a PDB, an insight, data or a setting
 * @param offlineOnly whether it is part of an outage, which the user asks for with the offline strategy
 */
record Consequences(Optional<Goal> version, Function<Plan, List<Risk>> risks, boolean offlineOnly) {
    static final Consequences NONE = new Consequences(Optional.empty(), plan -> List.of(), false);
    static final Consequences OUTAGE = new Consequences(Optional.empty(), plan -> List.of(), true);

    /** @param flag the explicit flag by which the user accepts it */
    record Risk(String description, Consent flag) {
        Risk(String description, Consent.Kind kind, String name) {
            this(description, new Consent(kind, name));
        }
    }

    static Consequences of(Step step) {
        return step.action().accept(ConsequencesByAction.INSTANCE);
    }

    static Optional<Goal> versionOf(Step step) {
        return of(step).version();
    }

    static <G extends Goal> Optional<G> versionOf(Step step, Class<G> kind) {
        return versionOf(step).filter(kind::isInstance).map(kind::cast);
    }

    static Consequences setting(Goal version) {
        return new Consequences(Optional.of(version), NONE.risks, false);
    }

    Consequences risking(Function<Plan, List<Risk>> found) {
        return new Consequences(version, found, offlineOnly);
    }

    Consequences riskingIf(boolean applies, Risk risk) {
        return applies ? risking(plan -> List.of(risk)) : this;
    }

    static boolean changesControlPlane(Step step) {
        return versionOf(step, Goal.ControlPlaneAt.class).isPresent();
    }
}
