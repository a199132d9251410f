package dev.upshift.aws;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpService;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.utils.AttributeMap;

/**
 * The HTTP client of every SDK client, those that the SDK makes for itself to fetch SSO and role credentials included.
 * It is public only because the SDK loads it by name.
 */
public final class HttpTransport implements SdkHttpService {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    static void install() {
        if (Proxies.of(System.getenv()).needPassword()) {
            // The JDK otherwise refuses to send Basic credentials with a CONNECT request.
            System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        }
        System.setProperty(SdkSystemSetting.SYNC_HTTP_SERVICE_IMPL.property(), HttpTransport.class.getName());
    }

    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return new ClientBuilder();
    }

    static HttpURLConnection connect(URI uri, Proxies proxies) throws IOException {
        Optional<Proxies.Server> proxy = proxies.serverFor(uri);
        HttpURLConnection connection = (HttpURLConnection)
                (proxy.isPresent()
                        ? uri.toURL()
                                .openConnection(
                                        new Proxy(Proxy.Type.HTTP, proxy.get().address()))
                        : uri.toURL().openConnection());
        proxy.map(Proxies.Server::login).ifPresent(login -> connection.setAuthenticator(new ProxyLogin(login)));
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) READ_TIMEOUT.toMillis());
        return connection;
    }

    private static final class ClientBuilder implements SdkHttpClient.Builder<ClientBuilder> {
        @Override
        public SdkHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            Proxies proxies = Proxies.of(System.getenv());
            return UrlConnectionHttpClient.create(uri -> {
                try {
                    return connect(uri, proxies);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }

    private static final class ProxyLogin extends Authenticator {
        private final PasswordAuthentication login;

        ProxyLogin(PasswordAuthentication login) {
            this.login = login;
        }

        @Override
        protected @Nullable PasswordAuthentication getPasswordAuthentication() {
            return getRequestorType() == RequestorType.PROXY ? login : null;
        }
    }
}
