package dev.upshift.net;

import dev.upshift.model.Reason;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} as Go programs read them, so that Upshift takes the same
 * route as kubectl, Helm and Terraform. The AWS SDK's own reading takes one variable for both schemes, and does not
 * match {@code .amazonaws.com} as a suffix.
 */
public record ProxyEnvironment(Map<String, String> variables) {
    private static final String HTTPS = "HTTPS_PROXY";
    private static final String HTTP = "HTTP_PROXY";

    public static ProxyEnvironment ofThisProcess() {
        return new ProxyEnvironment(System.getenv());
    }

    /** Empty for a direct connection. */
    public Optional<ProxyServer> serverFor(URI uri) {
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        int defaultPort = secure ? 443 : 80;
        Destination destination = Destination.of(
                Objects.requireNonNullElse(uri.getHost(), ""), uri.getPort() < 0 ? defaultPort : uri.getPort());
        boolean direct = destination.isLoopback()
                || Arrays.stream(variable("NO_PROXY").split(",", -1)).anyMatch(destination::isNamedBy);
        return direct ? Optional.empty() : server(secure ? HTTPS : HTTP);
    }

    public HttpURLConnection open(URI uri) throws IOException {
        Optional<ProxyServer> proxy = serverFor(uri);
        return proxy.isPresent()
                ? proxy.get().open(uri)
                : (HttpURLConnection) uri.toURL().openConnection();
    }

    /** Rejects a proxy that cannot be used, before any request is sent. */
    public void prepare() {
        Stream.of(HTTPS, HTTP).flatMap(name -> server(name).stream()).forEach(ProxyServer::allowLogin);
    }

    private Optional<ProxyServer> server(String name) {
        String url = variable(name);
        return url.isEmpty() ? Optional.empty() : Optional.of(ProxyServer.parse(url, name, Reason.BAD_USAGE));
    }

    private String variable(String name) {
        String upperCase = variables.getOrDefault(name, "");
        return (upperCase.isEmpty() ? variables.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upperCase).strip();
    }
}
