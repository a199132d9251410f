package dev.upshift.lab.aws;

import static dev.upshift.lab.aws.wire.WireTrees.object;

import dev.upshift.lab.aws.wire.AwsService;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireRequest;
import dev.upshift.lab.aws.wire.WireTrees;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

record StsService(LabAccount account, Identities identities) implements AwsService {
    @Override
    public Protocol protocol() {
        return Protocol.QUERY;
    }

    @Override
    public Operation route(WireRequest request) {
        ObjectNode input = request.form();
        return Operation.among(
                Map.of("AssumeRole", this::assumeRole, "GetCallerIdentity", this::callerIdentity),
                WireTrees.required(input, "Action"),
                input);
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
