package dev.upshift.aws.client;

import dev.upshift.net.ProxyEnvironment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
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

    public static void install() {
        ProxyEnvironment.ofThisProcess().prepare();
        System.setProperty(SdkSystemSetting.SYNC_HTTP_SERVICE_IMPL.property(), HttpTransport.class.getName());
    }

    @Override
    public SdkHttpClient.Builder<?> createHttpClientBuilder() {
        return new ClientBuilder();
    }

    private static HttpURLConnection connect(URI uri) throws IOException {
        HttpURLConnection connection = ProxyEnvironment.ofThisProcess().open(uri);
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) READ_TIMEOUT.toMillis());
        return connection;
    }

    private static final class ClientBuilder implements SdkHttpClient.Builder<ClientBuilder> {
        @Override
        public SdkHttpClient buildWithDefaults(AttributeMap serviceDefaults) {
            return new LoggedHttpClient(UrlConnectionHttpClient.create(uri -> {
                try {
                    return connect(uri);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }));
        }
    }
}
