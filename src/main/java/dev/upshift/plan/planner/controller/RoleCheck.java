package dev.upshift.plan.planner.controller;

import dev.upshift.model.Finding;
import dev.upshift.model.Owner;
import dev.upshift.model.RuleId;
import dev.upshift.model.Source;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Version;
import dev.upshift.model.Words;
import dev.upshift.model.controller.RolePermissions;
import dev.upshift.plan.Action;
import dev.upshift.plan.Goal;
import dev.upshift.plan.planner.draft.Draft;
import dev.upshift.plan.planner.draft.Estimates;
import dev.upshift.plan.planner.draft.Task;
import dev.upshift.policy.controller.InstalledComponent;
import dev.upshift.store.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Checks that a controller's IAM role allows the actions that its next release needs. Upshift never changes IAM. */
record RoleCheck(InstalledComponent installed, Draft draft) {
    Optional<Task> before(Version to, List<String> needed) {
        if (needed.isEmpty()) {
            return Optional.empty();
        }
        String release = installed.component().title() + " " + to;
        RolePermissions permissions = draft.index().controllers().roles().stream()
                .filter(role -> role.workload().equals(installed.object()))
                .findFirst()
                .orElse(null);
        List<String> unknown = needed.stream()
                .filter(action -> permissions == null || permissions.undecided().contains(action))
                .toList();
        if (!unknown.isEmpty()) {
            noteUnknown(release, unknown, permissions);
        }
        List<String> missing = needed.stream()
                .filter(action -> permissions != null && permissions.denied().contains(action))
                .toList();
        if (permissions == null || missing.isEmpty()) {
            return Optional.empty();
        }
        List<String> edit =
                new ArrayList<>(List.of("Add this statement to a policy of the role " + permissions.roleArn() + ":"));
        Json.PRETTY.writeValueAsString(statement(missing)).lines().forEach(line -> edit.add("  " + line));
        Goal goal = new Goal.RoleAllows(installed.object(), permissions.roleArn(), missing);
        return Optional.of(Task.of("iam", new Action.Handoff(Owner.OPERATOR, goal, List.copyOf(edit)), Estimates.PATCH)
                .because(release + " needs " + Words.list(missing) + ", which its role lacks."));
    }

    private void noteUnknown(String release, List<String> actions, @Nullable RolePermissions permissions) {
        Source source = Source.of(Source.Type.CONTROLLER_ROLE, installed.id());
        String reason = permissions == null
                ? "No role was found for " + installed.object() + ", by IRSA or by Pod Identity."
                : "The policies of " + permissions.roleArn()
                        + " have conditions that the IAM policy simulator cannot evaluate.";
        UnreadableSource why = UnreadableSource.among(draft.index().details().unread(), source, reason);
        draft.doWithout(why);
        draft.note(Finding.warning(RuleId.CONTROLLER_IAM_UNKNOWN)
                .about(installed.object())
                .keyedBy(release)
                .saying(
                        "Upshift could not check whether the IAM role of " + installed.object()
                                + " has the permissions that " + release + " needs.",
                        "Before you apply the plan, make sure that the role has " + statement(actions) + "."));
    }

    private static ObjectNode statement(List<String> actions) {
        ObjectNode statement = Json.MAPPER.createObjectNode().put("Effect", "Allow");
        actions.forEach(statement.putArray("Action")::add);
        return statement.put("Resource", "*");
    }
}
