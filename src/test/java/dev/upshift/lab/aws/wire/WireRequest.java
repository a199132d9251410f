package dev.upshift.lab.aws.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** An HTTP request, read whole. */
public record WireRequest(String method, URI uri, Headers headers, String body) {
    public static WireRequest read(HttpExchange exchange) throws IOException {
        return new WireRequest(
                exchange.getRequestMethod(),
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    }

    public Optional<SignatureScope> scope() {
        return SignatureScope.find(header("Authorization"));
    }

    /** The operation of a call in the JSON protocol. */
    public String target() {
        return header("X-Amz-Target").replaceFirst(".*\\.", "");
    }

    public ObjectNode json() {
        return WireTrees.parse(body);
    }

    public ObjectNode form() {
        return decode(body);
    }

    public ObjectNode query() {
        return decode(requireNonNullElse(uri.getRawQuery(), ""));
    }

    public String header(String name) {
        return requireNonNullElse(headers.getFirst(name), "");
    }

    private static ObjectNode decode(String encoded) {
        ObjectNode fields = WireTrees.object();
        Arrays.stream(encoded.split("&"))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> fields.put(URLDecoder.decode(pair[0], UTF_8), URLDecoder.decode(pair[1], UTF_8)));
        return fields;
    }
}
