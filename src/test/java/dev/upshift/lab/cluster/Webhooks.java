package dev.upshift.lab.cluster;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.upshift.store.Json;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** The server that the API server calls back, to review a token or to admit a pod. */
public final class Webhooks implements AutoCloseable {
    static final String TOKEN_REVIEW = "/authenticate";

    private final Map<String, UnaryOperator<JsonNode>> handlers = new ConcurrentHashMap<>();
    private final HttpsServer server;

    Webhooks(Authority authority) {
        server = authority.server("127.0.0.1");
        server.createContext("/", this::answer);
        server.start();
        reviewTokensWith(review -> Yaml.object("{apiVersion: authentication.k8s.io/v1, kind: TokenReview}"));
    }

    /** Takes a TokenReview and answers with one. Until this is called, every bearer token is refused. */
    public void reviewTokensWith(UnaryOperator<JsonNode> reviewer) {
        handle(TOKEN_REVIEW, reviewer);
    }

    void handle(String path, UnaryOperator<JsonNode> handler) {
        handlers.put(path, handler);
    }

    URI url(String path) {
        return URI.create("https://127.0.0.1:" + server.getAddress().getPort() + path);
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode request = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            byte[] body = Json.MAPPER.writeValueAsBytes(
                    handlers.get(exchange.getRequestURI().getPath()).apply(request));
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
