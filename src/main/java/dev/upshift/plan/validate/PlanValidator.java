package dev.upshift.plan.validate;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.plan.Plan;
import dev.upshift.plan.validate.Violation.Invariant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Checks a plan for every order in which its steps could run.
 *
 * <p>Steps that write one thing must be ordered. During a step, a thing may then hold its last ancestor's value or
 * either value of any unordered writer, so each step is judged against a short list of values, not against every
 * schedule. A violation that the origin already has may stay, but not worsen.
 */
public final class PlanValidator {
    private static final int MOST_SHOWN = 10;

    private PlanValidator() {}

    /** Empty for a safe plan. While the order of the steps is broken, their effects are not judged. */
    public static List<Violation> violations(Plan plan) {
        Set<Violation> found = new LinkedHashSet<>();
        Violations structure = new Violations(Invariant.STRUCTURE, found);
        StepGraph graph = new StepGraph(plan.steps(), structure);
        if (!found.isEmpty()) {
            return List.copyOf(found);
        }
        Effects effects = new Effects(plan, graph, structure);
        if (!found.isEmpty()) {
            return List.copyOf(found);
        }
        if (plan.operation() == Plan.Operation.ROLLBACK) {
            new RollbackRules(plan, graph, effects, new Violations(Invariant.SKEW, found)).check();
        } else {
            new SkewRules(plan, effects, new Violations(Invariant.SKEW, found)).check();
            new AddonRules(plan, effects, new Violations(Invariant.ADDON_FIT, found)).check();
            new GoalRules(plan, effects, structure).check();
        }
        new ConsentRules(plan, new Violations(Invariant.CONSENT, found)).check();
        new NodegroupRules(plan, graph, structure).check();
        new MoveRules(plan, graph, effects, structure).check();
        new ControllerRules(plan, graph, effects, structure).check();
        new StageRules(plan, graph, structure).check();
        new SoakRules(plan, graph, structure).check();
        new CanaryRules(plan, graph, structure).check();
        new TemporaryChangeRules(plan, graph, structure).check();
        new OutageRules(plan, graph, new Violations(Invariant.CONSENT, found)).check();
        return List.copyOf(found);
    }

    public static void requireValid(Plan plan) {
        List<Violation> violations = violations(plan);
        if (violations.isEmpty()) {
            return;
        }
        StringJoiner message = new StringJoiner("\n  ");
        message.add("The plan to " + plan.title() + " is unsafe: applying it could break the cluster.");
        violations.stream().limit(MOST_SHOWN).map(Violation::toString).forEach(message::add);
        if (violations.size() > MOST_SHOWN) {
            message.add("and " + (violations.size() - MOST_SHOWN) + " more");
        }
        throw new UpshiftException(
                Reason.UNSAFE_PLAN,
                message.toString(),
                "Make a new plan with 'upshift plan'. If that one is refused too, report this message as a bug.");
    }
}
