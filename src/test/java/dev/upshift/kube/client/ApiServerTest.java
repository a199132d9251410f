package dev.upshift.kube.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.kube.KubeSession;
import dev.upshift.kube.ScriptedServer;
import dev.upshift.lab.cluster.Authority;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.kube.Pod;
import dev.upshift.port.BackupPort;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import dev.upshift.process.LoggedCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ApiServerTest {
    private final ScriptedServer server = new ScriptedServer();
    private final KubePort kube = server.kube();

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void signsANewTokenWhenTheServerRefusesTheOld() {
        server.then(401, "{}");

        assertThat(kube.serverVersion()).hasToString("1.33");
        assertThat(server.seen)
                .extracting(ScriptedServer.Seen::authorization)
                .containsExactly("Bearer token-1", "Bearer token-2");
    }

    @Test
    void readsAgainWhenABusyServerTurnsTheRequestAway() {
        server.then(429, "{}");

        assertThat(kube.serverVersion()).hasToString("1.33");
        assertThat(server.seen).hasSize(2);
    }

    @Test
    void givesUpWhenTheNewTokenIsRefusedToo() {
        server.then(401, "{}").then(401, "{}");

        assertThat(failureOf(kube::nodes).kind()).isEqualTo(PortException.Kind.DENIED);
        assertThat(server.seen).hasSize(2);
    }

    @Test
    void readsTheEndpointAndTheCaAgainAfterTheServerWentAway() {
        kube.serverVersion();
        server.close();
        try (ScriptedServer successor = new ScriptedServer()) {
            successor.serve("/version", YamlTemplates.object("gitVersion: v1.34.1-eks-113cf36"));
            server.access.moveTo(successor.url(), successor.authority);

            PortException away = failureOf(kube::serverVersion);

            assertThat(away.kind()).isEqualTo(PortException.Kind.UNAVAILABLE);
            assertThat(away.problem().fix()).contains("private endpoint", "HTTPS_PROXY");
            assertThat(kube.serverVersion()).hasToString("1.34");
        }
    }

    @Test
    void sendsNoTokenToAServerThatAnotherAuthorityCertified() {
        server.access.moveTo(server.url(), new Authority());

        assertThat(failureOf(kube::serverVersion).kind()).isEqualTo(PortException.Kind.UNAVAILABLE);
        assertThat(server.seen).isEmpty();
    }

    @Test
    void givesUpOnAServerThatNeverAnswers() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.access.moveTo(URI.create("https://127.0.0.1:" + silent.getLocalPort()), server.authority);
            KubeSession session = KubeSession.open(server.access, null, null, Map.of(), Duration.ofMillis(100));

            assertThat(failureOf(session.kube()::nodes)).hasMessageContaining("did not answer in time");
        }
    }

    @ParameterizedTest
    @CsvSource({"0,UNAVAILABLE", "403,DENIED", "409,CONFLICT", "422,REFUSED", "429,UNAVAILABLE", "503,UNAVAILABLE"})
    void sendsAChangeOnceAndClassifiesItsFailure(int status, PortException.Kind kind) {
        server.then(status, "{\"message\": \"no\"}");
        BackupPort.Writer backups = server.access.open(null, null, Map.of()).backups();

        assertThat(failureOf(() -> backups.create("backup", "text")).kind()).isEqualTo(kind);
        assertThat(server.seen).hasSize(1);
    }

    @Test
    void readsAListAsGzippedPages() {
        server.then(200, page("a+b/=", "one")).then(200, page("next")).then(200, page("", "two", "three"));

        assertThat(kube.pods()).extracting(Pod::name).containsExactly("one", "two", "three");
        assertThat(server.seen)
                .allMatch(ScriptedServer.Seen::gzipped)
                .extracting(ScriptedServer.Seen::uri)
                .containsExactly(
                        "/api/v1/pods?limit=500",
                        "/api/v1/pods?limit=500&continue=a%2Bb%2F%3D",
                        "/api/v1/pods?limit=500&continue=next");
    }

    @Test
    void startsAListAgainWhenItsRevisionIsGone() {
        server.then(200, page("stale", "deleted-since")).then(410, "{}").then(200, page("", "current"));

        assertThat(kube.pods()).extracting(Pod::name).containsExactly("current");
        assertThat(server.seen.get(2).uri()).doesNotContain("continue");
    }

    @Test
    void failsAListThatKeepsExpiring() {
        IntStream.range(0, 3)
                .forEach(attempt -> server.then(200, page("stale", "pod")).then(410, "{}"));

        assertThat(failureOf(kube::pods).kind()).isEqualTo(PortException.Kind.UNAVAILABLE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{}",
                "<html>Sign in</html>",
                "{\"items\": [{\"metadata\": {}}",
                "{\"items\": []",
                "{\"items\": [1]}",
                "{\"items\": 1}"
            })
    void neverTakesAPartOfAListForTheWhole(String secondPage) {
        server.then(200, page("more", "one")).then(200, secondPage);

        assertThat(failureOf(kube::pods)).hasMessageContaining("cut off");
    }

    private static String page(String continueToken, String... pods) {
        List<ObjectNode> items = Arrays.stream(pods)
                .map(name -> YamlTemplates.object("metadata: {name: %s}", name))
                .toList();
        return YamlTemplates.object("{kind: PodList, metadata: {continue: %s}, items: %s}", continueToken, items)
                .toString();
    }

    private static PortException failureOf(Runnable call) {
        return catchThrowableOfType(PortException.class, call::run);
    }

    @Test
    void logsEveryAttemptWithItsAuditIdAndNoTokenQueryOrBody(@TempDir Path folder) throws IOException {
        server.then(401, "{}")
                .then(200, "{\"data\": \"" + LoggedCalls.SECRET + "\"}")
                .then(0, "");
        Request request = Request.create(
                        ApiResource.SECRETS, "shop", KubeFields.object().put("data", LoggedCalls.SECRET))
                .labelled(LoggedCalls.SECRET);

        try (ApiServer api =
                new ApiServer(new DirectRoute(server.access, new Proxies(Map.of())), Duration.ofMinutes(1))) {
            List<String> lines = LoggedCalls.of(folder, () -> {
                api.call(request);
                failureOf(() -> api.call(request));
            });

            String call = " create POST HOST/api/v1/namespaces/shop/secrets";
            assertThat(lines).hasSize(3).startsWith("kubernetes 401 audit-1" + call, "kubernetes 200 audit-2" + call);
            assertThat(lines.get(2)).startsWith("kubernetes failed:").endsWith(" -" + call);
        }
    }
}
