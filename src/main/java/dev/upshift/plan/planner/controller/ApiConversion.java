package dev.upshift.plan.planner.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Words;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.policy.controller.DroppedApi;
import dev.upshift.policy.controller.InstalledComponent;
import java.util.List;

/** The manual step that moves objects off an API version before a component stops serving it. */
record ApiConversion(InstalledComponent installed, Draft draft) {
    Task of(DroppedApi api) {
        String next = api.removal().next();
        String drop = "%s %s stops serving %s."
                .formatted(installed.component().title(), api.removal().removedIn(), api.apiVersion());
        if (api.users().isEmpty()) {
            draft.note(Finding.warning(RuleId.COMPONENT_API)
                    .about(installed.object())
                    .keyedBy(api.apiVersion())
                    .saying(
                            drop + " The snapshot does not show whether objects use it.",
                            "Convert any that do to " + next
                                    + ". 'upshift apply' looks for them before that upgrade, but only if"
                                    + " it has permission to list them."));
        }
        List<String> edit = List.of(
                "In the source of each object that uses " + api.apiVersion() + ", set:",
                "  apiVersion: " + next,
                "The project's upgrade guide says which fields change. Then apply the objects, or upgrade the Helm releases that hold them.");
        return Task.of(
                        "api/" + api.apiVersion(),
                        new Action.Handoff(Owner.OPERATOR, new Goal.ApiUnused(api.apiVersion()), edit),
                        Estimates.PATCH)
                .because(drop + (api.users().isEmpty() ? "" : " It is used by " + Words.some(api.users()) + "."));
    }
}
