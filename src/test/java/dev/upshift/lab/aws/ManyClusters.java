package dev.upshift.lab.aws;

import com.sun.net.httpserver.HttpServer;
import dev.upshift.app.SystemClock;
import dev.upshift.lab.aws.wire.Protocol;
import dev.upshift.lab.aws.wire.WireResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Just enough of EKS for a fleet's status: any name is a cluster, with three groups and two updates. */
public final class ManyClusters implements AutoCloseable {
    private static final Pattern PATH = Pattern.compile("/clusters/([^/]+)(/node-groups|/updates)?(/[^/]+)?");

    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final AtomicInteger throttled = new AtomicInteger();
    private final Map<Long, Integer> callsBySecond = new ConcurrentHashMap<>();
    private final HttpServer server;

    /** @param callsPerSecond any more are throttled */
    public ManyClusters(Duration latency, int callsPerSecond) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 1000);
        server.setExecutor(workers);
        server.createContext("/", exchange -> {
            try (exchange) {
                boolean allowed =
                        callsBySecond.merge(Instant.now().getEpochSecond(), 1, Integer::sum) <= callsPerSecond;
                new SystemClock().sleep(latency);
                throttled.addAndGet(allowed ? 0 : 1);
                (allowed
                                ? WireResponse.of(
                                        200,
                                        "application/json",
                                        answer(exchange.getRequestURI().getPath())
                                                .replace('\'', '"'))
                                : Protocol.REST_JSON.error(Protocol.REST_JSON.throttled()))
                        .send(exchange);
            }
        });
        server.start();
    }

    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", "http://127.0.0.1:" + server.getAddress().getPort());
    }

    public int throttled() {
        return throttled.get();
    }

    private static String answer(String path) {
        Matcher call = PATH.matcher(path);
        if (!call.matches()) {
            return "{'clusterVersions': []}";
        }
        if (call.group(2) == null) {
            return """
                    {'cluster': {'name': '%1$s', 'arn': 'arn:aws:eks:eu-west-1:111122223333:cluster/%1$s',
                                 'version': '1.33', 'status': 'ACTIVE'}}""".formatted(call.group(1));
        }
        if (call.group(3) == null) {
            return "{'nodegroups': ['a', 'b', 'c'], 'updateIds': ['1', '2']}";
        }
        return """
                {'nodegroup': {'nodegroupName': '%1$s', 'version': '1.32', 'status': 'ACTIVE',
                               'amiType': 'AL2023_x86_64_STANDARD',
                               'scalingConfig': {'minSize': 1, 'maxSize': 3, 'desiredSize': 2}},
                 'update': {'id': '%1$s', 'type': 'VersionUpdate', 'status': 'Successful', 'createdAt': 1700000000}}""".formatted(call.group(3).substring(1));
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdownNow();
    }
}
