package dev.upshift.lab.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.upshift.store.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;

/** The server that the API server calls back, to review a token or to admit a pod. */
public final class Webhooks implements AutoCloseable {
    static final String TOKEN_REVIEW = "/authenticate";

    private final Map<String, UnaryOperator<JsonNode>> handlers = new ConcurrentHashMap<>();
    private final Map<String, String> logs = new ConcurrentHashMap<>();
    private final HttpsServer server;

    Webhooks(Authority authority) {
        server = authority.server("127.0.0.1");
        server.createContext("/", this::answer);
        server.createContext("/containerLogs/", this::answerWithLog);
        server.start();
        reviewTokensWith(review -> YamlTemplates.object("{apiVersion: authentication.k8s.io/v1, kind: TokenReview}"));
    }

    /** Takes a TokenReview and answers with one. Until this is called, every bearer token is refused. */
    public void reviewTokensWith(UnaryOperator<JsonNode> reviewer) {
        handle(TOKEN_REVIEW, reviewer);
    }

    void handle(String path, UnaryOperator<JsonNode> handler) {
        handlers.put(path, handler);
    }

    /** As every node's kubelet, gives this line for the pods whose names start so. */
    public void log(String podPrefix, String line) {
        logs.merge(podPrefix, Instant.now() + " " + line + "\n", String::concat);
    }

    int port() {
        return server.getAddress().getPort();
    }

    private void answerWithLog(HttpExchange exchange) throws IOException {
        try (exchange) {
            String pod = exchange.getRequestURI().getPath().split("/", -1)[3];
            exchange.sendResponseHeaders(200, 0);
            for (Map.Entry<String, String> log : logs.entrySet()) {
                exchange.getResponseBody().write((pod.startsWith(log.getKey()) ? log.getValue() : "").getBytes(UTF_8));
            }
        }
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
