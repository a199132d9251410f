package dev.upshift.lab.aws.wire;

import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A service of the Query protocol that is no more than its actions. */
public record QueryService(Map<String, Function<JsonNode, ObjectNode>> actions) implements AwsService {
    @Override
    public Protocol protocol() {
        return Protocol.QUERY;
    }

    @Override
    public Operation route(WireRequest request) {
        ObjectNode input = request.form();
        return Operation.among(actions, WireTrees.required(input, "Action"), input);
    }
}
