package dev.upshift.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.upshift.lab.cluster.Authority;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.port.KubePort;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** An API server that says what a test tells it to, for the answers that a real one cannot be made to give. */
public final class ScriptedServer implements AutoCloseable {
    public final Authority authority = new Authority();
    public final List<Seen> seen = new CopyOnWriteArrayList<>();
    public final TestAccess access;

    private final Map<String, JsonNode> objects = new ConcurrentHashMap<>();
    private final Deque<Reply> next = new ArrayDeque<>();
    private final HttpsServer server;

    public record Seen(String uri, @Nullable String authorization, boolean gzipped) {}

    /** Status 0 hangs up. */
    private record Reply(int status, String body) {}

    public ScriptedServer(String certifiedHost) {
        server = authority.server(certifiedHost);
        server.createContext("/", this::answer);
        server.start();
        access = new TestAccess(url(), authority);
        serve("/version", YamlTemplates.object("gitVersion: v1.33.4-eks-e386d34"));
    }

    public ScriptedServer() {
        this("127.0.0.1");
    }

    public URI url() {
        return URI.create("https://127.0.0.1:" + server.getAddress().getPort());
    }

    public KubePort.Writer kube() {
        return access.open(null, null, Map.of()).kube();
    }

    public void serve(String path, JsonNode object) {
        objects.put(path, object);
    }

    /** Answers one request so, whatever it asks for. Calls add up. */
    public synchronized ScriptedServer then(int status, String body) {
        next.add(new Reply(status, body));
        return this;
    }

    private synchronized Reply replyTo(String path) {
        if (!next.isEmpty()) {
            return next.remove();
        }
        return objects.containsKey(path) ? new Reply(200, objects.get(path).toString()) : new Reply(404, "{}");
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            boolean gzip = "gzip".equals(exchange.getRequestHeaders().getFirst("Accept-Encoding"));
            seen.add(new Seen(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    gzip));
            Reply reply = replyTo(exchange.getRequestURI().getPath());
            if (reply.status() == 0) {
                return;
            }
            exchange.getResponseHeaders().add("Audit-Id", "audit-" + seen.size());
            if (gzip) {
                exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            }
            exchange.sendResponseHeaders(reply.status(), 0);
            try (OutputStream out =
                    gzip ? new GZIPOutputStream(exchange.getResponseBody()) : exchange.getResponseBody()) {
                out.write(reply.body().getBytes(UTF_8));
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
