package dev.upshift.lab.aws.wire;

import static dev.upshift.lab.aws.wire.WireTrees.object;
import static java.util.stream.Collectors.joining;

import dev.upshift.model.UpshiftException;
import dev.upshift.port.PortException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** AWS's four wire formats. Each has its own words and statuses for the same troubles. */
public enum Protocol {
    REST_JSON,
    AWS_JSON,
    EC2_QUERY,
    QUERY;

    private static final String JSON_1_1 = "application/x-amz-json-1.1";

    public WireResponse answer(String operation, ObjectNode body) {
        return switch (this) {
            case REST_JSON -> WireResponse.json(200, body);
            case AWS_JSON -> WireResponse.of(200, JSON_1_1, body.toString());
            case EC2_QUERY -> xml(200, operation + "Response", body);
            case QUERY -> xml(200, operation + "Response", object(operation + "Result", body));
        };
    }

    public WireResponse error(AwsError error) {
        int status = error.status();
        ObjectNode element = object("Error", object("Code", error.code(), "Message", error.getMessage()));
        return switch (this) {
            case REST_JSON ->
                WireResponse.json(status, object("message", error.getMessage()))
                        .withHeader("x-amzn-ErrorType", error.code());
            case AWS_JSON ->
                WireResponse.of(
                        status,
                        JSON_1_1,
                        object("__type", error.code(), "message", error.getMessage())
                                .toString());
            case EC2_QUERY -> xml(status, "Response", object("Errors", element));
            case QUERY -> xml(status, "ErrorResponse", element);
        };
    }

    public AwsError throttled() {
        return switch (this) {
            case REST_JSON -> new AwsError(429, "ThrottlingException", "Rate exceeded");
            case AWS_JSON -> new AwsError(400, "ThrottlingException", "Rate exceeded");
            case EC2_QUERY -> new AwsError(503, "RequestLimitExceeded", "Request limit exceeded.");
            case QUERY -> new AwsError(400, "Throttling", "Rate exceeded");
        };
    }

    public AwsError denied(String action) {
        String message = "User: operator is not authorized to perform: " + action
                + " because no identity-based policy allows the " + action + " action";
        return switch (this) {
            case REST_JSON -> new AwsError(403, "AccessDeniedException", message);
            case AWS_JSON -> new AwsError(400, "AccessDeniedException", message);
            case EC2_QUERY ->
                new AwsError(
                        403,
                        "UnauthorizedOperation",
                        "You are not authorized to perform this operation. Encoded authorization failure message: 4GIOHl");
            case QUERY -> new AwsError(403, "AccessDenied", message);
        };
    }

    public AwsError expired() {
        String message = "The security token included in the request is expired";
        return switch (this) {
            case REST_JSON -> new AwsError(403, "ExpiredTokenException", message);
            case AWS_JSON -> new AwsError(400, "ExpiredTokenException", message);
            case EC2_QUERY -> new AwsError(400, "RequestExpired", "Request has expired.");
            case QUERY -> new AwsError(403, "ExpiredToken", message);
        };
    }

    public AwsError unknownKey() {
        String message = "The security token included in the request is invalid.";
        return switch (this) {
            case REST_JSON -> new AwsError(403, "UnrecognizedClientException", message);
            case AWS_JSON -> new AwsError(400, "UnrecognizedClientException", message);
            case EC2_QUERY ->
                new AwsError(401, "AuthFailure", "AWS was not able to validate the provided access credentials");
            case QUERY -> new AwsError(403, "InvalidClientTokenId", message);
        };
    }

    public AwsError unavailable(String message) {
        return new AwsError(503, this == EC2_QUERY ? "Unavailable" : "ServiceUnavailableException", message);
    }

    /** Says in AWS's terms what the model behind the front said in the ports'. */
    public AwsError translate(UpshiftException failure) {
        String message = failure.problem().message();
        if (!(failure instanceof PortException refusal)) {
            return AwsError.notFound("No cluster found: " + message);
        }
        return switch (refusal.kind()) {
            case UNAVAILABLE -> unavailable(message);
            case BUSY -> new AwsError(409, "ResourceInUseException", message);
            case CONFLICT -> new AwsError(409, "ResourceInUseException", "Resource already exists. " + message);
            case NOT_FOUND ->
                this == EC2_QUERY
                        ? new AwsError(400, "InvalidLaunchTemplateId.NotFound", message)
                        : AwsError.notFound(message);
            case DENIED -> denied(refusal.permission().orElse("this action"));
            case CREDENTIALS_EXPIRED -> expired();
            case REFUSED ->
                this == EC2_QUERY
                        ? new AwsError(400, "InvalidParameterValue", message)
                        : AwsError.invalidParameter(message);
            case BLOCKED_BY_INSIGHTS -> new AwsError(400, "InvalidStateException", message);
        };
    }

    private WireResponse xml(int status, String root, JsonNode body) {
        return WireResponse.of(status, "text/xml", element(root, body));
    }

    private String element(String name, JsonNode value) {
        String content;
        if (value.isObject()) {
            content = value.propertyStream()
                    .map(field -> element(field.getKey(), field.getValue()))
                    .collect(joining());
        } else if (value.isArray()) {
            content = value.valueStream()
                    .map(item -> element(this == QUERY ? "member" : "item", item))
                    .collect(joining());
        } else {
            content =
                    value.asString().replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
        }
        return "<" + name + ">" + content + "</" + name + ">";
    }
}
