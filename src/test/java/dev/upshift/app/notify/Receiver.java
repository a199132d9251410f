package dev.upshift.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.upshift.formats.Schemas;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A loopback server that records what is posted to it. */
final class Receiver implements AutoCloseable {
    static final String SECRET = "T0/B0/s3cr3t";
    static final int HANG = 0;

    private final HttpServer server;
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final Queue<Integer> firstAnswers = new ConcurrentLinkedQueue<>();
    private volatile int laterAnswer = 200;

    record Request(URI uri, Headers headers, String text, long atNanos) {
        JsonNode json() {
            return Json.MAPPER.readTree(text);
        }
    }

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::answer);
        server.start();
    }

    void answersFirst(Integer... codes) {
        firstAnswers.addAll(List.of(codes));
    }

    void answers(int code) {
        laterAnswer = code;
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    String url() {
        return "http://" + address() + "/" + SECRET;
    }

    List<Request> requests() {
        return requests;
    }

    /** The kinds of the CloudEvents that have arrived, each of whose data must satisfy the schema. */
    List<String> events() {
        requests.forEach(request -> assertThat(
                        Schemas.violations(request.json().path("data").toString()))
                .isEmpty());
        return requests.stream()
                .map(request -> request.json().path("type").asString().replace("dev.upshift.", ""))
                .toList();
    }

    JsonNode last() {
        return requests.get(requests.size() - 1).json();
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.add(new Request(
                exchange.getRequestURI(),
                exchange.getRequestHeaders(),
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                System.nanoTime()));
        int code = Objects.requireNonNullElse(firstAnswers.poll(), laterAnswer);
        if (code != HANG) {
            try (exchange) {
                exchange.getResponseHeaders().add("Location", url() + "/elsewhere");
                exchange.getResponseHeaders().add("Retry-After", "1");
                exchange.sendResponseHeaders(code, -1);
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
