package dev.upshift.net;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An HTTP proxy, with the user and password that its URL holds. */
public record ProxyServer(String host, int port, @Nullable PasswordAuthentication login) {
    private static final int DEFAULT_PORT = 80;
    private static final int HIGHEST_PORT = 65_535;

    /** @param source where the URL is set, for the error. The URL is not repeated there, since it may hold a password. */
    public static ProxyServer parse(String url, String source, Reason reason) {
        URI uri = uriOf(url.contains("://") ? url : "http://" + url)
                .filter(parsed -> "http".equalsIgnoreCase(parsed.getScheme()))
                .filter(parsed -> parsed.getHost() != null && parsed.getPort() <= HIGHEST_PORT)
                .orElseThrow(
                        () -> new UpshiftException(
                                reason,
                                source
                                        + " is not of the form http://HOST:PORT. Upshift cannot use SOCKS proxies or TLS to a proxy.",
                                "Set it to a URL such as http://proxy.example.com:3128, or unset it. For a private API server, you can also forward a local port and set tls-server-name in a kubeconfig."));
        return new ProxyServer(
                uri.getHost(), uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort(), loginOf(uri.getUserInfo()));
    }

    /** The JDK drops Basic credentials from CONNECT requests, unless it is told otherwise before its first request. */
    public void allowLogin() {
        if (login != null) {
            System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        }
    }

    HttpURLConnection open(URI uri) throws IOException {
        allowLogin();
        Proxy proxy = new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(proxy);
        if (login != null) {
            connection.setAuthenticator(new Authenticator() {
                @Override
                protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                    return getRequestorType() == RequestorType.PROXY ? login : null;
                }
            });
        }
        return connection;
    }

    private static Optional<URI> uriOf(String text) {
        try {
            return Optional.of(new URI(text));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static @Nullable PasswordAuthentication loginOf(@Nullable String userInfo) {
        if (userInfo == null) {
            return null;
        }
        String[] parts = userInfo.split(":", 2);
        return new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray());
    }
}
