package dev.upshift.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.kube.ScriptedServer;
import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.cluster.YamlTemplates;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProxiesTest {
    @Test
    void tunnelsThroughTheProxyOfTheEnvironment() throws IOException {
        try (ScriptedServer server = new ScriptedServer("cluster.test");
                TunnelProxy proxy = new TunnelProxy(server.url().getPort())) {
            server.access.moveTo(URI.create("https://cluster.test"), server.authority);
            server.access
                    .open(null, null, Map.of("https_proxy", proxy.address()))
                    .kube()
                    .serverVersion();

            assertThat(proxy.requests)
                    .singleElement()
                    .asString()
                    .startsWith("CONNECT cluster.test:443")
                    .doesNotContain("token-1");
            assertThat(server.seen).hasSize(1);
        }
    }

    @Test
    void prefersTheContextsProxyWhateverTheEnvironmentSays(@TempDir Path folder) throws IOException {
        try (ScriptedServer server = new ScriptedServer();
                TunnelProxy proxy = new TunnelProxy(server.url().getPort())) {
            Path kubeconfig = KubeconfigFile.write(
                    folder.resolve("config"),
                    KubeconfigFile.cluster(server.url(), server.authority)
                            .put("proxy-url", "http://" + proxy.address()),
                    YamlTemplates.object("token: any"));

            server.access.open(kubeconfig, null, Map.of("NO_PROXY", "*")).kube().serverVersion();

            assertThat(proxy.requests).hasSize(1);
        }
    }

    @Test
    void aTunnelOnLoopbackIsNeverProxied() throws IOException {
        try (ScriptedServer server = new ScriptedServer();
                TunnelProxy proxy = new TunnelProxy(server.url().getPort())) {
            server.access
                    .open(null, null, Map.of("HTTPS_PROXY", proxy.address()))
                    .kube()
                    .serverVersion();

            assertThat(proxy.requests).isEmpty();
            assertThat(server.seen).hasSize(1);
        }
    }
}
