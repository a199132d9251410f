package dev.upshift.app.signals;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.upshift.model.settings.HealthCheck;
import dev.upshift.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A loopback server that stands where Prometheus or CloudWatch would, and keeps what it was asked. */
public final class Monitoring implements AutoCloseable {
    public final List<Asked> requests = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Function<Asked, Reply> replies = asked -> Reply.of(404, "");

    @SuppressWarnings("ArrayRecordComponent")
    public record Asked(String method, URI uri, Headers headers, byte[] body) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Reply(int status, Map<String, String> headers, byte[] body) {
        public static Reply of(int status, String body) {
            return new Reply(status, Map.of(), body.getBytes(StandardCharsets.UTF_8));
        }
    }

    public Monitoring() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                Asked asked = new Asked(
                        exchange.getRequestMethod(),
                        exchange.getRequestURI(),
                        exchange.getRequestHeaders(),
                        exchange.getRequestBody().readAllBytes());
                requests.add(asked);
                Reply reply = replies.apply(asked);
                reply.headers().forEach(exchange.getResponseHeaders()::set);
                exchange.sendResponseHeaders(reply.status(), reply.body().length == 0 ? -1 : reply.body().length);
                exchange.getResponseBody().write(reply.body());
            }
        });
        server.start();
    }

    /** Prometheus's answer with a series for each value, whose label {@code pod} counts from 0. */
    public static String vector(String... values) {
        return IntStream.range(0, values.length)
                .mapToObj(pod -> "{\"metric\":{\"__name__\":\"errors\",\"pod\":\"%d\"},\"value\":[1.5,\"%s\"]}"
                        .formatted(pod, values[pod]))
                .collect(Collectors.joining(
                        ",", "{\"status\":\"success\",\"data\":{\"resultType\":\"vector\",\"result\":[", "]}}"));
    }

    /** Reads a check's source from JSON with single quotes. */
    public static HealthCheck check(String source) {
        return Json.MAPPER.readValue(("{'name':'errors'," + source + "}").replace('\'', '"'), HealthCheck.class);
    }

    public void answer(Function<Asked, Reply> how) {
        replies = how;
    }

    public void answer(int status, String body) {
        answer(asked -> Reply.of(status, body));
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
