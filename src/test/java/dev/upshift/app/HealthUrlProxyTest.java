package dev.upshift.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.upshift.model.settings.HealthUrl;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.HealthPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HealthUrlProxyTest {
    @Test
    void aHealthUrlIsAskedThroughTheProxy() throws IOException {
        URI url = URI.create("http://shop.test/healthz");
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(exchange.getRequestURI().equals(url) ? 204 : 500, -1);
            }
        });
        proxy.start();
        Map<String, String> environment =
                Map.of("HTTP_PROXY", "127.0.0.1:" + proxy.getAddress().getPort());
        try (HealthAdapter probes = new HealthAdapter(false, new ProxyEnvironment(environment), null)) {
            assertThat(probes.sample(new HealthUrl(url, 204))).isEqualTo(HealthPort.Sample.GOOD);
        } finally {
            proxy.stop(0);
        }
    }
}
