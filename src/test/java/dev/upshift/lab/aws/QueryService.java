package dev.upshift.lab.aws;

import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A service of the Query protocol that is no more than its actions. */
record QueryService(Map<String, Function<JsonNode, ObjectNode>> actions) implements Service {
    @Override
    public Protocol protocol() {
        return Protocol.QUERY;
    }

    @Override
    public Operation route(WireRequest request) {
        ObjectNode input = request.form();
        return Operation.among(actions, Trees.required(input, "Action"), input);
    }
}
