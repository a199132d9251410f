package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.Trees.object;

import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

record StsService(Account account, Identities identities) implements Service {
    @Override
    public Protocol protocol() {
        return Protocol.QUERY;
    }

    @Override
    public Operation route(WireRequest request) {
        ObjectNode input = request.form();
        return Operation.among(
                Map.of("AssumeRole", this::assumeRole, "GetCallerIdentity", this::callerIdentity),
                Trees.required(input, "Action"),
                input);
    }

    private ObjectNode assumeRole(JsonNode input) {
        String arn = Trees.required(input, "RoleArn").replace(":iam:", ":sts:").replace(":role/", ":assumed-role/")
                + "/" + Trees.required(input, "RoleSessionName");
        return object("Credentials", identities.newSession().asStsCredentials(), "AssumedRoleUser", object("Arn", arn));
    }

    private ObjectNode callerIdentity(JsonNode input) {
        return object().put("Account", account.id())
                .put("Arn", "arn:aws:iam::" + account.id() + ":user/" + Identities.USER_NAME)
                .put("UserId", Identities.USER_NAME);
    }
}
