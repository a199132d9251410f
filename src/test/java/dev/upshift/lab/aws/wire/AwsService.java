package dev.upshift.lab.aws.wire;

import java.util.Map;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One AWS service. Its answers are trees, which its protocol writes as JSON or XML. */
public interface AwsService {
    Protocol protocol();

    Operation route(WireRequest request);

    /** The input holds all that the request gave: in its path, its query and its body. */
    record Operation(String name, JsonNode input, Function<JsonNode, ObjectNode> handler) {
        public static Operation among(
                Map<String, Function<JsonNode, ObjectNode>> handlers, String name, JsonNode input) {
            if (!handlers.containsKey(name)) {
                throw AwsError.unknownOperation(name);
            }
            return new Operation(name, input, handlers.get(name));
        }
    }
}
