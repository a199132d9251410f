package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;

import dev.upshift.lab.aws.wire.QueryService;
import dev.upshift.lab.aws.wire.WireTrees;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

record StsCalls(LabAccount account, Identities identities) {
    QueryService service() {
        return new QueryService(Map.of("AssumeRole", this::assumeRole, "GetCallerIdentity", this::callerIdentity));
    }

    private ObjectNode assumeRole(JsonNode input) {
        String arn =
                WireTrees.required(input, "RoleArn").replace(":iam:", ":sts:").replace(":role/", ":assumed-role/") + "/"
                        + WireTrees.required(input, "RoleSessionName");
        return object("Credentials", identities.newSession().asStsCredentials(), "AssumedRoleUser", object("Arn", arn));
    }

    private ObjectNode callerIdentity(JsonNode input) {
        return object().put("Account", account.id())
                .put("Arn", "arn:aws:iam::" + account.id() + ":user/" + Identities.USER_NAME)
                .put("UserId", Identities.USER_NAME);
    }
}
