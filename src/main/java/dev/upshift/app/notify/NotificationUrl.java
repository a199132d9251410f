package dev.upshift.app.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.upshift.model.UpshiftException;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.store.ToolVersion;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Posts to a secret URL. No text that leaves this class has the URL, an exception's message or the server's answer in it. */
final class NotificationUrl {
    private static final int TIMEOUT_MILLIS = 4000;
    private static final int HIGHEST_PORT = 65_535;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final Duration DEFAULT_RETRY_AFTER = Duration.ofSeconds(1);

    private final URI url;
    private final ProxyEnvironment proxies;

    enum Status {
        DELIVERED,
        /** Another attempt may succeed. */
        FAILED,
        RATE_LIMITED,
        REFUSED,
        /** The receiver wants no further requests. */
        GONE
    }

    /** @param why a clause, such as "the server answered 500" */
    record Reply(Status status, String why, Duration retryAfter) {
        Reply(Status status, String why) {
            this(status, why, Duration.ZERO);
        }
    }

    private NotificationUrl(URI url, ProxyEnvironment proxies) {
        this.url = url;
        this.proxies = proxies;
    }

    /** Empty unless the text is an http or https URL. */
    static Optional<NotificationUrl> parse(String text, ProxyEnvironment proxies) {
        try {
            URI url = new URI(text);
            boolean isHttp = "https".equalsIgnoreCase(url.getScheme()) || "http".equalsIgnoreCase(url.getScheme());
            return isHttp && url.getHost() != null && url.getPort() <= HIGHEST_PORT
                    ? Optional.of(new NotificationUrl(url, proxies))
                    : Optional.empty();
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    Reply post(Payload payload) {
        try {
            HttpURLConnection request = proxies.open(url);
            try {
                return exchange(request, payload);
            } finally {
                request.disconnect();
            }
        } catch (UnknownHostException e) {
            return new Reply(Status.FAILED, "the host name of the server or the proxy could not be resolved");
        } catch (SocketTimeoutException e) {
            return new Reply(Status.FAILED, "the server did not answer in time");
        } catch (SSLException e) {
            return new Reply(
                    Status.FAILED,
                    "the TLS connection failed, for example because Java does not trust the certificate");
        } catch (IOException e) {
            return new Reply(Status.FAILED, "the connection to the server or the proxy failed");
        } catch (UpshiftException e) {
            return new Reply(Status.REFUSED, "HTTPS_PROXY or HTTP_PROXY is not of the form http://HOST:PORT");
        }
    }

    private Reply exchange(HttpURLConnection request, Payload payload) throws IOException {
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        request.setInstanceFollowRedirects(false);
        request.setRequestProperty("Content-Type", payload.contentType());
        request.setRequestProperty("User-Agent", "upshift/" + ToolVersion.get());
        if (url.getUserInfo() != null) {
            request.setRequestProperty(
                    "Authorization",
                    "Basic "
                            + Base64.getEncoder()
                                    .encodeToString(url.getUserInfo().getBytes(UTF_8)));
        }
        request.setDoOutput(true);
        try (OutputStream body = request.getOutputStream()) {
            body.write(payload.json().getBytes(UTF_8));
        }
        int code = request.getResponseCode();
        String why = "the server answered " + code;
        if (code == TOO_MANY_REQUESTS) {
            return new Reply(Status.RATE_LIMITED, why, retryAfter(request));
        }
        return switch (code / 100) {
            case 2 -> new Reply(Status.DELIVERED, why);
            case 3 -> new Reply(Status.REFUSED, why + ", and Upshift follows no redirect");
            case 4 -> new Reply(code == HttpURLConnection.HTTP_GONE ? Status.GONE : Status.REFUSED, why);
            default -> new Reply(Status.FAILED, why);
        };
    }

    /** The header holds a number of seconds or a date. */
    private static Duration retryAfter(HttpURLConnection request) {
        int seconds = request.getHeaderFieldInt("Retry-After", -1);
        if (seconds >= 0) {
            return Duration.ofSeconds(seconds);
        }
        long millis = request.getHeaderFieldDate("Retry-After", 0) - System.currentTimeMillis();
        return millis > 0 ? Duration.ofMillis(millis) : DEFAULT_RETRY_AFTER;
    }
}
