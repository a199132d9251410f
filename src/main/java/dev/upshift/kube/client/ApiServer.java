package dev.upshift.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Sends requests to the Kubernetes API server, renews a rejected token, and reconnects after a failure. Every failure
 * is a PortException.
 */
public final class ApiServer implements AutoCloseable {
    public static final int TOO_MANY_REQUESTS = 429;

    private static final int RETRIES = 4;
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);

    private final ApiRoute route;
    private final Duration timeout;
    private @Nullable ApiConnection connection;

    public ApiServer(ApiRoute route, Duration timeout) {
        this.route = route;
        this.timeout = timeout;
    }

    /** The object that the server answers with. */
    public JsonNode call(Request request) {
        return object(request, send(request));
    }

    public Optional<JsonNode> find(ApiResource resource, @Nullable String namespace, String name) {
        Request request = Request.get(resource, namespace, name);
        Response response = send(request);
        return response.status() == HttpURLConnection.HTTP_NOT_FOUND
                ? Optional.empty()
                : Optional.of(object(request, response));
    }

    public Response send(Request request) {
        Response response = sendOnce(request);
        // A server under load rejects requests, and one failed read would make a whole source unreadable.
        for (int retry = 0;
                retry < RETRIES
                        && response.status() == TOO_MANY_REQUESTS
                        && request.verb().method().equals("GET");
                retry++) {
            LockSupport.parkNanos(FIRST_BACKOFF.toNanos() << retry);
            response = sendOnce(request);
        }
        return response;
    }

    private Response sendOnce(Request request) {
        ApiConnection current = connect();
        try {
            Response response = current.send(request, timeout);
            if (response.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                current.credentials().discard();
                response = current.send(request, timeout);
            }
            if (response.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                // A client certificate, or a token in a kubeconfig, is renewed only by connecting again.
                forget(current);
            }
            return response;
        } catch (IOException e) {
            forget(current);
            throw KubeFailures.unreachable(current.url(), e);
        }
    }

    private static JsonNode object(Request request, Response response) {
        try (InputStream in = successful(request, response).open()) {
            return KubeFields.MAPPER.readValue(in, ObjectNode.class);
        } catch (IOException | JacksonException e) {
            throw KubeFailures.garbled(request, e);
        }
    }

    public synchronized ApiConnection connect() {
        if (connection == null) {
            connection = route.connect();
        }
        return connection;
    }

    /** Closing it would strand the calls that other threads have in flight. Its threads end once it is idle. */
    private synchronized void forget(ApiConnection failed) {
        if (failed.equals(connection)) {
            connection = null;
        }
    }

    @Override
    public synchronized void close() {
        if (connection != null) {
            connection.http().close();
            connection = null;
        }
    }

    /** Sends a change that is not needed if its object no longer exists. */
    public void unlessGone(Request request) {
        Response response = send(request);
        if (!response.isSuccess() && response.status() != HttpURLConnection.HTTP_NOT_FOUND) {
            throw KubeFailures.refused(request, response);
        }
    }

    /** Reads an answer that is lines of text, such as a log. */
    public <T> T lines(Request request, Function<Stream<String>, T> reader) {
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(successful(request, send(request)).open(), UTF_8))) {
            return reader.apply(lines.lines());
        } catch (IOException | UncheckedIOException e) {
            throw KubeFailures.garbled(request, e);
        }
    }

    static Response successful(Request request, Response response) {
        if (!response.isSuccess()) {
            throw KubeFailures.refused(request, response);
        }
        return response;
    }
}
