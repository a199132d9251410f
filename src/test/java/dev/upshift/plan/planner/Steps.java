package dev.upshift.plan.planner;

import dev.upshift.plan.Action;
import dev.upshift.plan.Plan;
import dev.upshift.plan.Step;
import dev.upshift.plan.StepId;
import java.util.List;

/** Ways to look into a plan. */
public final class Steps {
    private Steps() {}

    public static List<String> ids(Plan plan, String containing) {
        return plan.steps().stream()
                .map(step -> step.id().text())
                .filter(id -> id.contains(containing))
                .toList();
    }

    public static Step step(Plan plan, String id) {
        return plan.step(new StepId(id)).orElseThrow(() -> new AssertionError("No " + id + " in " + ids(plan, "")));
    }

    public static List<String> needs(Plan plan, String id) {
        return step(plan, id).needs().stream().map(StepId::text).toList();
    }

    public static <A extends Action> A action(Plan plan, String id, Class<A> type) {
        return type.cast(step(plan, id).action());
    }

    /** Each update of an add-on, as "ID BUILD". */
    public static List<String> updates(Plan plan, String addon) {
        return plan.steps().stream()
                .filter(step -> step.action() instanceof Action.UpdateAddon update
                        && update.name().equals(addon))
                .map(step -> step.id() + " " + ((Action.UpdateAddon) step.action()).to())
                .toList();
    }
}
