package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.lab.cluster.KubeconfigFile;
import dev.upshift.lab.cluster.Yaml;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    @Test
    void tunnelsThroughTheProxyOfTheEnvironment() throws IOException {
        try (ScriptedServer server = new ScriptedServer();
                TunnelProxy proxy = new TunnelProxy(server.url().getPort())) {
            server.access
                    .open(null, null, Map.of("https_proxy", proxy.address()))
                    .kube()
                    .serverVersion();

            assertThat(proxy.requests)
                    .singleElement()
                    .asString()
                    .startsWith("CONNECT " + server.url().getAuthority())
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
                    Yaml.object("token: any"));

            server.access.open(kubeconfig, null, Map.of("NO_PROXY", "*")).kube().serverVersion();

            assertThat(proxy.requests).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            abc.eks.example | *                      | false
            abc.eks.example | localhost, EKS.example | false
            abc.eks.example | .eks.example           | false
            abc.eks.example | *.eks.example:443      | false
            abc.eks.example | eks.example:8443       | true
            abc.eks.example | ks.example             | true
            abc.eks.example | 192.0.2.0/24,          | true
            192.0.2.7       | 192.0.2.0/24           | false
            192.0.2.7       | 192.0.2.128/25         | true
            """)
    void leavesOutTheHostsThatNoProxyNames(String host, String noProxy, boolean proxied) {
        Proxies proxies = new Proxies(Map.of("HTTPS_PROXY", "http://127.0.0.1:1", "NO_PROXY", noProxy));

        assertThat(proxies.choose(URI.create("https://" + host), null).isPresent())
                .isEqualTo(proxied);
    }

    @Test
    void refusesAProxyThatItCannotUseWithoutShowingItsPassword() {
        Proxies proxies = new Proxies(Map.of("HTTPS_PROXY", "socks5://me:hunter2@127.0.0.1:1"));

        assertThatThrownBy(() -> proxies.choose(URI.create("https://abc.eks.example"), null))
                .hasMessageContaining("HTTPS_PROXY")
                .hasMessageNotContaining("hunter2");
    }
}
