package dev.upshift.kube.client;

import dev.upshift.model.Names;
import dev.upshift.process.CallLog;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.internal.CertUtils;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient.Redirect;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;

/** fabric8's HTTP client, set up for one address and CA. It sends each request once: retrying is the caller's choice. */
record ApiConnection(String url, HttpClient http, Credentials credentials) {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

    static ApiConnection open(Config config, Credentials credentials) {
        config.setRequestRetryBackoffLimit(0);
        config.setConnectionTimeout((int) CONNECT_TIMEOUT.toMillis());
        config.setUserAgent("upshift");
        // Java 17's HTTP/2 fails requests in flight on a GOAWAY, which API servers send to spread their load.
        config.setHttp2Disable(true);

        nameKeyAlgorithm(config);
        String serverName = Objects.requireNonNullElse(config.getTlsServerName(), "");
        HttpClient.Builder builder =
                new Factory(serverName).newBuilder(config).addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, null);
        if (!serverName.isEmpty()) {
            try {
                TrustManager trust = new NamedServerTrust(SSLUtils.trustManagers(config), serverName);
                builder.sslContext(SSLUtils.keyManagers(config), new TrustManager[] {trust});
            } catch (GeneralSecurityException | IOException e) {
                throw new IllegalArgumentException("The certificates cannot be loaded", e);
            }
        }
        return new ApiConnection(config.getMasterUrl().replaceFirst("/+$", ""), builder.build(), credentials);
    }

    /**
     * fabric8 infers the algorithm from the key's PEM header, so it treats every PKCS#8 key as RSA. The certificate has
     * the real algorithm.
     */
    private static void nameKeyAlgorithm(Config config) {
        if (config.getClientCertData() == null && config.getClientCertFile() == null) {
            return;
        }
        try (InputStream pem =
                CertUtils.getInputStreamFromDataOrFile(config.getClientCertData(), config.getClientCertFile())) {
            config.setClientKeyAlgo(CertificateFactory.getInstance("X.509")
                    .generateCertificate(pem)
                    .getPublicKey()
                    .getAlgorithm());
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalArgumentException("The client certificate cannot be loaded", e);
        }
    }

    /** The timeout covers the body too. An interrupt does not cut the call short, so a change's outcome is learned. */
    Response send(Request request, Duration timeout) throws IOException {
        HttpRequest.Builder builder = http.newHttpRequestBuilder()
                .uri(url + request.path())
                .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .header("Accept", request.accept())
                .header("Accept-Encoding", "gzip");
        credentials.token().ifPresent(token -> builder.header("Authorization", "Bearer " + token));
        if (request.body() != null) {
            builder.method(
                    request.verb().method(),
                    request.verb().contentType(),
                    request.body().toString());
        }
        HttpRequest built = builder.build();
        CallLog.Call call = CallLog.request(
                "kubernetes", Names.of(request.verb()), request.verb().method(), built.uri());
        try {
            HttpResponse<byte[]> response = http.sendAsync(built, byte[].class)
                    .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            call.answered(
                    response.code(), header(response, "Audit-Id").findFirst().orElse(null));
            boolean gzipped = header(response, "Content-Encoding").anyMatch("gzip"::equals);
            return new Response(response.code(), Objects.requireNonNullElse(response.body(), new byte[0]), gzipped);
        } catch (CompletionException e) {
            call.failed(e);
            throw new IOException(e.getCause());
        }
    }

    private static Stream<String> header(HttpResponse<?> response, String name) {
        return response.headers().entrySet().stream()
                .filter(header -> header.getKey().equalsIgnoreCase(name))
                .flatMap(header -> header.getValue().stream());
    }

    private static final class Factory extends JdkHttpClientFactory {
        private final String serverName;

        Factory(String serverName) {
            this.serverName = serverName;
        }

        @Override
        protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
            builder.followRedirects(Redirect.NEVER);
            if (!serverName.isEmpty()) {
                SSLParameters tls = new SSLParameters();
                tls.setServerNames(List.of(new SNIHostName(serverName)));
                builder.sslParameters(tls);
            }
        }
    }
}
