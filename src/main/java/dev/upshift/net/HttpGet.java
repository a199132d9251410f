package dev.upshift.net;

import dev.upshift.port.PortException;
import dev.upshift.port.PrometheusPort;
import dev.upshift.process.CallLog;
import dev.upshift.store.IoFailures;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/** Sends a query to a Prometheus server. It follows no redirect, so credentials reach only the server that was named. */
public final class HttpGet {
    private static final int TIMEOUT_MILLIS = 10_000;
    private static final int MAX_MEBIBYTES = 16;
    private static final int MAX_BYTES = MAX_MEBIBYTES << 20;

    private HttpGet() {}

    public static PrometheusPort.Answer send(ProxyEnvironment proxies, URI url, Map<String, String> headers) {
        CallLog.Call call = CallLog.request("prometheus", "query", "GET", url);
        try {
            HttpURLConnection request = proxies.open(url);
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            request.setInstanceFollowRedirects(false);
            request.setRequestProperty("Accept", "application/json");
            headers.forEach(request::setRequestProperty);
            try {
                call.answered(request.getResponseCode(), request.getHeaderField("x-amzn-RequestId"));
                return read(request);
            } finally {
                request.disconnect();
            }
        } catch (IOException e) {
            call.failed(e);
            String why =
                    e instanceof UnknownHostException ? "the host name could not be resolved" : IoFailures.describe(e);
            throw new PortException(
                    PortException.Kind.UNAVAILABLE,
                    "Prometheus at " + url.getRawAuthority() + " did not answer: " + why + ".",
                    "Check the address, the network and any proxy.",
                    e);
        }
    }

    private static PrometheusPort.Answer read(HttpURLConnection request) throws IOException {
        int status = request.getResponseCode();
        try (InputStream in =
                status < HttpURLConnection.HTTP_BAD_REQUEST ? request.getInputStream() : request.getErrorStream()) {
            byte[] body = in == null ? new byte[0] : in.readNBytes(MAX_BYTES + 1);
            if (body.length > MAX_BYTES) {
                throw new PortException(
                        PortException.Kind.REFUSED,
                        "The answer is larger than " + MAX_MEBIBYTES + " MiB.",
                        "Aggregate the series in the query.");
            }
            return new PrometheusPort.Answer(status, new String(body, StandardCharsets.UTF_8));
        }
    }
}
