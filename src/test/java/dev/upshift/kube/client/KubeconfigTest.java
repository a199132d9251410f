package dev.upshift.kube.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.upshift.kube.ScriptedServer;
import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.cluster.YamlTemplates;
import dev.upshift.model.Problem;
import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import dev.upshift.port.KubePort;
import dev.upshift.port.PortException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class KubeconfigTest {
    private static final ObjectNode TOKEN = YamlTemplates.object("token: from-file");

    private final ScriptedServer server = new ScriptedServer();
    private final ObjectNode cluster = KubeconfigFile.cluster(server.url(), server.authority);

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void usesTheContextsOwnCredentials() {
        open(write(cluster, TOKEN)).serverVersion();

        assertThat(authorizations()).containsExactly("Bearer from-file");
    }

    @Test
    void findsAContextInTheFilesThatKubectlWouldRead() throws IOException {
        Path other = Files.writeString(
                folder.resolve("other"), "contexts: [{name: prod, context: {cluster: lab, user: lab}}]");
        String files = Stream.of(folder.resolve("missing"), other, write(cluster, TOKEN))
                .map(Path::toString)
                .collect(joining(File.pathSeparator));

        assertThat(server.access
                        .open(null, "prod", Map.of("KUBECONFIG", files))
                        .kube()
                        .serverVersion())
                .hasToString("1.33");
    }

    @Test
    void refusesAnotherClustersContextBeforeSendingAnything() {
        try (ScriptedServer other = new ScriptedServer()) {
            Problem problem = problemOf(write(KubeconfigFile.cluster(other.url(), other.authority), TOKEN), null);

            assertThat(problem.reason()).isEqualTo(Reason.WRONG_CLUSTER);
            assertThat(other.seen).isEmpty();
        }
    }

    @Test
    void trustsOnlyThisClustersPartOfABundle() {
        try (ScriptedServer other = new ScriptedServer()) {
            cluster.put("server", other.url().toString())
                    .put(
                            "certificate-authority-data",
                            (other.authority.pem() + server.authority.pem()).getBytes(UTF_8));

            assertThatThrownBy(open(write(cluster, TOKEN))::serverVersion).isInstanceOf(PortException.class);
            assertThat(other.seen).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            insecure-skip-tls-verify: true          | WRONG_CLUSTER
            certificate-authority-data: null        | WRONG_CLUSTER
            server: http://127.0.0.1:1              | WRONG_CLUSTER
            certificate-authority-data: bm90IHBlbQo | BAD_KUBECONFIG
            server: not a url                       | BAD_KUBECONFIG
            proxy-url: socks5://127.0.0.1:1         | BAD_KUBECONFIG
            tls-server-name: not a name             | BAD_KUBECONFIG
            """)
    void refusesAClusterEntryThatCannotBeTrustedOrUsed(String field, Reason reason) {
        assertThat(problemOf(write(cluster.setAll(YamlTemplates.object(field)), TOKEN), null)
                        .reason())
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "token: [hunter2",
                "- hunter2",
                "current-context: gone",
                "{current-context: a, contexts: [{name: a}]}"
            })
    void refusesABrokenFileWithoutQuotingIt(String content) throws IOException {
        Problem problem = problemOf(Files.writeString(folder.resolve("config"), content), null);

        assertThat(problem.reason()).isEqualTo(Reason.BAD_KUBECONFIG);
        assertThat(problem.message()).contains("config").doesNotContain("hunter2");
    }

    @Test
    void refusesAMissingFileAFolderAndAKeyThatIsNone() {
        ObjectNode user = KubeconfigFile.user(server.authority.issue("CN=me")).put("client-key-data", "bm9uZQo=");

        assertThat(List.of(folder.resolve("missing"), folder, write(cluster, user)))
                .allSatisfy(file -> assertThat(problemOf(file, null).reason()).isEqualTo(Reason.BAD_KUBECONFIG));
    }

    @Test
    void neverFallsBackToTheCurrentContext() {
        assertThat(problemOf(write(cluster, TOKEN), "prod").message()).contains("no context 'prod'", "It has lab");
    }

    @ParameterizedTest
    @CsvSource({
        "abc.eks.example,abc.eks.example,true",
        "*.eks.example,abc.eks.example,true",
        "abc.eks.example,xyz.eks.example,false",
        "abc.eks.example,,false",
        "127.0.0.1,abc.eks.example,false"
    })
    void checksATunnelsCertificateAgainstTheServerName(String certified, String serverName, boolean accepted) {
        try (ScriptedServer tunnel = new ScriptedServer(certified)) {
            Path file = write(
                    KubeconfigFile.cluster(tunnel.url(), tunnel.authority).put("tls-server-name", serverName), TOKEN);

            PortException failure = catchThrowableOfType(
                    PortException.class,
                    tunnel.access.open(file, null, Map.of()).kube()::serverVersion);

            assertThat(failure == null).isEqualTo(accepted);
            assertThat(tunnel.seen).hasSize(accepted ? 1 : 0);
        }
    }

    @Test
    void rereadsATokenFile() throws IOException {
        Files.writeString(folder.resolve("token"), "first\n");
        KubePort kube = open(write(cluster, YamlTemplates.object("tokenFile: token")));

        kube.serverVersion();
        Files.writeString(folder.resolve("token"), "second\n");
        kube.serverVersion();

        assertThat(authorizations()).containsExactly("Bearer first", "Bearer second");
    }

    @Test
    void keepsAPluginsTokenUntilItIsRefused() {
        KubePort kube = open(write(cluster, plugin("""
                echo 'a warning' >&2; printf x >> "$0"; printf '{"status": {"token": "%s"}}' "$(cat "$0")"
                """)));

        kube.serverVersion();
        server.then(401, "{}");
        kube.serverVersion();

        assertThat(authorizations()).containsExactly("Bearer x", "Bearer x", "Bearer xx");
    }

    @Test
    void passesOnWhatAFailedPluginSaid() {
        Problem problem = problemOf(write(cluster, plugin("echo 'The SSO session has expired' >&2; exit 255")), null);

        assertThat(problem.reason()).isEqualTo(Reason.CREDENTIALS_EXPIRED);
        assertThat(problem.message()).contains("The SSO session has expired");
    }

    @Test
    void saysWhenAPluginIsNotInstalled() {
        assertThat(problemOf(write(cluster, YamlTemplates.object("exec: {command: ./missing}")), null)
                        .message())
                .contains("'./missing'", "cannot be started");
    }

    private JsonNode plugin(String script) {
        return YamlTemplates.object(
                "exec: {command: /bin/sh, args: [-c, %s, %s]}",
                script, folder.resolve("runs").toString());
    }

    private Path write(JsonNode clusterEntry, JsonNode user) {
        return KubeconfigFile.write(folder.resolve("config"), clusterEntry, user);
    }

    private KubePort open(Path file) {
        return server.access.open(file, null, Map.of()).kube();
    }

    private Problem problemOf(Path file, @Nullable String context) {
        return catchThrowableOfType(UpshiftException.class, () -> server.access.open(file, context, Map.of()))
                .problem();
    }

    private List<String> authorizations() {
        return server.seen.stream().map(ScriptedServer.Seen::authorization).toList();
    }
}
