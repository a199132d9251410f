package dev.upshift.lab.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RoleRights;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls about controllers' roles. An association's id is its role. */
record RoleCalls(CannedRoles roles) {
    ObjectNode associations(JsonNode input) {
        return Trees.object(
                "associations",
                Trees.each(
                        roles
                                .podIdentityRole(
                                        Trees.required(input, "namespace"), Trees.required(input, "serviceAccount"))
                                .stream()
                                .toList(),
                        role -> Trees.object("associationId", HexFormat.of().formatHex(role.getBytes(UTF_8)))));
    }

    ObjectNode association(JsonNode input) {
        return Trees.object(
                "association",
                Trees.object(
                        "roleArn", new String(HexFormat.of().parseHex(Trees.required(input, "associationId")), UTF_8)));
    }

    ObjectNode simulate(JsonNode input) {
        List<String> actions = input.properties().stream()
                .filter(field -> field.getKey().startsWith("ActionNames.member."))
                .map(field -> field.getValue().asString())
                .toList();
        RoleRights rights = roles.simulate(ObjectRef.of("Role", ""), Trees.required(input, "PolicySourceArn"), actions);
        return Trees.object(
                "IsTruncated",
                false,
                "EvaluationResults",
                Trees.each(
                        actions,
                        action -> Trees.object(
                                "EvalActionName",
                                action,
                                "EvalDecision",
                                rights.denied().contains(action)
                                                || rights.undecided().contains(action)
                                        ? "implicitDeny"
                                        : "allowed",
                                "MissingContextValues",
                                rights.undecided().contains(action) ? List.of("aws:ResourceTag/owner") : List.of())));
    }
}
