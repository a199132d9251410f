package dev.upshift.kube;

import dev.upshift.kube.client.ApiResource;
import dev.upshift.kube.client.ApiServer;
import dev.upshift.kube.client.KubeFailures;
import dev.upshift.kube.client.Request;
import dev.upshift.kube.client.Response;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.PrometheusPort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Reaches Prometheus through the API server's proxy for Services. A GET needs only {@code get services/proxy}. */
record PrometheusProxy(ApiServer server) implements PrometheusPort {
    @Override
    public Answer query(PrometheusCheck check) {
        PrometheusCheck.Service service = Objects.requireNonNull(check.service());
        String path = ApiResource.SERVICES.path(service.namespace()) + "/" + service.proxyName() + "/proxy"
                + Objects.requireNonNullElse(service.path(), "") + PrometheusPort.requestFor(check);
        Request request = new Request(Request.Verb.GET, "services/proxy", path, null);
        Response response = server.send(request);
        if (!response.isSuccess() && response.isStatusObject()) {
            throw KubeFailures.refused(request, response);
        }
        try (InputStream in = response.open()) {
            return new Answer(response.status(), new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw KubeFailures.garbled(request, e);
        }
    }
}
