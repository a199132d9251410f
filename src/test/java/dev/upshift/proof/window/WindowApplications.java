package dev.upshift.proof.window;

import com.sun.net.httpserver.HttpServer;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.ObjectRef;
import dev.upshift.model.kube.Pod;
import dev.upshift.proof.monitor.ActualCluster;
import dev.upshift.sandbox.Sandbox;
import dev.upshift.sandbox.spec.WorkingNodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/** What goes wrong with a window's application, and the health URL that its owner has in the settings. */
final class WindowApplications implements AutoCloseable {
    private static final ObjectRef WEB = ObjectRef.of("Deployment", "shop", "web");

    /** A flicker, something that outlasts a gate, and something that stays until it is repaired. */
    private static final List<Duration> SPELLS =
            List.of(Duration.ofMinutes(2), Duration.ofMinutes(12), Duration.ofDays(365));

    enum Trouble {
        CHECK_BAD,
        CHECK_UNKNOWN,
        APP_BREAKS
    }

    private record Spell(Trouble trouble, Instant from, Instant until) {}

    private final Sandbox sandbox;
    private final Random random;
    private final HttpServer server;
    private volatile @Nullable Spell spell;

    WindowApplications(Sandbox sandbox, Random random) throws IOException {
        this.sandbox = sandbox;
        this.random = random;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                Trouble now = checkTroubleSince(sandbox.now()).orElse(null);
                // Closing the connection without an answer makes the sample unknown.
                if (now != Trouble.CHECK_UNKNOWN) {
                    exchange.sendResponseHeaders(now == null ? 200 : 500, -1);
                }
            }
        });
        server.start();
    }

    String settings() {
        return "healthUrls: [\"http://127.0.0.1:%d/\"]%n"
                .formatted(server.getAddress().getPort());
    }

    /** Lets trouble begin within the next hour, or repairs what has gone wrong, or does neither. Says what it did. */
    Optional<String> change() {
        int choice = random.nextInt(100);
        if (choice < 30) {
            repair();
            return Optional.of("the applications are repaired");
        }
        if (choice >= 75) {
            return Optional.empty();
        }
        Trouble trouble = Trouble.values()[random.nextInt(Trouble.values().length)];
        if (trouble == Trouble.APP_BREAKS) {
            Optional<KubeVersion> newest = new ActualCluster(sandbox.ports())
                    .kubeletsUnder(WEB).stream().max(Comparator.naturalOrder());
            newest.ifPresent(kubelet -> sandbox.fleet().setWorkingNodes(WEB, new WorkingNodes(kubelet, List.of())));
            return newest.map(kubelet -> trouble + " after " + kubelet);
        }
        Instant from = sandbox.now().plus(Duration.ofMinutes(Math.max(0, random.nextInt(60) - 10)));
        spell = new Spell(trouble, from, from.plus(SPELLS.get(random.nextInt(SPELLS.size()))));
        return Optional.of(String.valueOf(spell));
    }

    void repair() {
        spell = null;
        repair(sandbox);
    }

    /** As a release that can run on every node would. */
    static void repair(Sandbox sandbox) {
        if (sandbox.ports().kube().workload(WEB).isPresent()) {
            sandbox.fleet().setWorkingNodes(WEB, null);
        }
    }

    static boolean isCrashing(Sandbox sandbox) {
        return sandbox.ports().kube().podsIn("shop").stream().anyMatch(Pod::isFailing);
    }

    boolean isServing() {
        return !UserValues.notServing(sandbox).contains(WEB);
    }

    /** The trouble that the health URL has had without a break from that time until now. */
    Optional<Trouble> checkTroubleSince(Instant time) {
        return Optional.ofNullable(spell)
                .filter(known -> !known.from().isAfter(time) && sandbox.now().isBefore(known.until()))
                .map(Spell::trouble);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
