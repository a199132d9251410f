package dev.upshift.lab.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.lab.aws.wire.WireTrees;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.controller.RolePermissions;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls about controllers' roles. An association's id is its role. */
record RoleCalls(CannedRoles roles) {
    ObjectNode associations(JsonNode input) {
        return WireTrees.object(
                "associations",
                WireTrees.each(
                        roles
                                .podIdentityRole(
                                        WireTrees.required(input, "namespace"),
                                        WireTrees.required(input, "serviceAccount"))
                                .stream()
                                .toList(),
                        role -> WireTrees.object("associationId", HexFormat.of().formatHex(role.getBytes(UTF_8)))));
    }

    ObjectNode association(JsonNode input) {
        return WireTrees.object(
                "association",
                WireTrees.object(
                        "roleArn",
                        new String(HexFormat.of().parseHex(WireTrees.required(input, "associationId")), UTF_8)));
    }

    ObjectNode simulate(JsonNode input) {
        List<String> actions = input.properties().stream()
                .filter(field -> field.getKey().startsWith("ActionNames.member."))
                .map(field -> field.getValue().asString())
                .toList();
        RolePermissions permissions =
                roles.simulate(ObjectRef.of("Role", ""), WireTrees.required(input, "PolicySourceArn"), actions);
        return WireTrees.object(
                "IsTruncated",
                false,
                "EvaluationResults",
                WireTrees.each(
                        actions,
                        action -> WireTrees.object(
                                "EvalActionName",
                                action,
                                "EvalDecision",
                                permissions.denied().contains(action)
                                                || permissions.undecided().contains(action)
                                        ? "implicitDeny"
                                        : "allowed",
                                "MissingContextValues",
                                permissions.undecided().contains(action)
                                        ? List.of("aws:ResourceTag/owner")
                                        : List.of())));
    }
}
