package dev.upshift.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.app.signals.Monitoring;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.ClusterAccess;
import dev.upshift.port.PortException;
import dev.upshift.port.PrometheusPort;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PrometheusProxyTest {
    private static final PrometheusCheck CHECK = Monitoring.check(
                    "'prometheus':{'service':{'namespace':'monitoring','name':'prom','port':'web','https':true,'path':'/p'},'query':'a + b','max':1}")
            .prometheus();

    private final Monitoring server = new Monitoring();
    private final ClusterAccess access = new ClusterAccess() {
        @Override
        public Endpoint endpoint() {
            return new Endpoint(server.url(), "");
        }

        @Override
        public String token() {
            return "token";
        }

        @Override
        public void discardToken() {}
    };
    private final KubeSession session = KubeSession.open(access, null, null, Map.of(), Duration.ofSeconds(30));

    @AfterEach
    void stop() {
        session.close();
        server.close();
    }

    @Test
    void anErrorOfPrometheusIsPassedOn() {
        String error = "{\"status\":\"error\",\"error\":\"parse error\"}";
        server.answer(400, error);

        assertThat(session.prometheus().query(CHECK)).isEqualTo(new PrometheusPort.Answer(400, error));
        assertThat(server.requests.get(0).method()).isEqualTo("GET");
        assertThat(server.requests.get(0).uri())
                .hasToString(
                        "/api/v1/namespaces/monitoring/services/https:prom:web/proxy/p/api/v1/query?query=a%20%2B%20b");
    }

    @Test
    void aDenialOfTheApiServerNamesThePermission() {
        server.answer(403, "{\"kind\":\"Status\",\"message\":\"forbidden\"}");

        assertThatThrownBy(() -> session.prometheus().query(CHECK))
                .isInstanceOfSatisfying(
                        PortException.class, e -> assertThat(e.permission()).contains("get services/proxy"));
    }
}
