package dev.upshift.aws;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} as the AWS CLI and kubectl read them. The SDK's own
 * reading takes one variable for both schemes, and does not match {@code .amazonaws.com} as a suffix.
 */
record Proxies(@Nullable Server https, @Nullable Server http, List<String> exemptions) {
    private static final Pattern LOOPBACK = Pattern.compile("localhost|127(\\.\\d+){3}|\\[::1]");
    private static final int DEFAULT_PORT = 80;

    record Server(InetSocketAddress address, @Nullable PasswordAuthentication login) {}

    static Proxies of(Map<String, String> environment) {
        List<String> exemptions = Arrays.stream(
                        variable(environment, "NO_PROXY").split("[,\\s]+"))
                .filter(entry -> !entry.isEmpty())
                .map(entry -> entry.toLowerCase(Locale.ROOT).replaceFirst("^\\*?\\.", ""))
                .toList();
        return new Proxies(server(environment, "HTTPS_PROXY"), server(environment, "HTTP_PROXY"), exemptions);
    }

    Optional<Server> serverFor(URI uri) {
        String host = Objects.requireNonNullElse(uri.getHost(), "").toLowerCase(Locale.ROOT);
        boolean secure = "https".equalsIgnoreCase(uri.getScheme());
        int defaultPort = secure ? 443 : DEFAULT_PORT;
        String hostAndPort = host + ":" + (uri.getPort() < 0 ? defaultPort : uri.getPort());
        if (LOOPBACK.matcher(host).matches() || isExempt(host) || isExempt(hostAndPort)) {
            return Optional.empty();
        }
        return Optional.ofNullable(secure ? https : http);
    }

    boolean needPassword() {
        return https != null && https.login() != null;
    }

    private boolean isExempt(String name) {
        return exemptions.stream()
                .anyMatch(entry -> entry.equals("*") || name.equals(entry) || name.endsWith("." + entry));
    }

    private static String variable(Map<String, String> environment, String name) {
        String lowerCase = environment.getOrDefault(name.toLowerCase(Locale.ROOT), "");
        return (lowerCase.isBlank() ? environment.getOrDefault(name, "") : lowerCase).strip();
    }

    private static @Nullable Server server(Map<String, String> environment, String name) {
        String text = variable(environment, name);
        if (text.isEmpty()) {
            return null;
        }
        URI uri = parse(text.contains("://") ? text : "http://" + text)
                .filter(parsed -> "http".equalsIgnoreCase(parsed.getScheme()))
                .filter(parsed -> parsed.getHost() != null && parsed.getPort() <= 65_535)
                // The value is not repeated, since it may hold a password.
                .orElseThrow(() -> new UpshiftException(
                        Reason.BAD_USAGE,
                        name + " is not the address of an HTTP proxy, so AWS cannot be reached through it.",
                        "Set it to a URL such as http://proxy.example.com:3128, or unset it."));
        int port = uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort();
        return new Server(InetSocketAddress.createUnresolved(uri.getHost(), port), login(uri.getUserInfo()));
    }

    private static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(text));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static @Nullable PasswordAuthentication login(@Nullable String userInfo) {
        if (userInfo == null) {
            return null;
        }
        String[] parts = userInfo.split(":", 2);
        return new PasswordAuthentication(parts[0], (parts.length > 1 ? parts[1] : "").toCharArray());
    }
}
