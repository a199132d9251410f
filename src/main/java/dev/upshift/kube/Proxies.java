package dev.upshift.kube;

import dev.upshift.model.Reason;
import dev.upshift.model.UpshiftException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import java.net.URI;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Chooses a proxy as kubectl does: the context's {@code proxy-url}, else HTTPS_PROXY unless NO_PROXY names the host. */
record Proxies(Map<String, String> environment) {
    private static final Pattern IPV4 = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
    private static final Pattern IPV4_RANGE = Pattern.compile(IPV4.pattern() + "/([12]?\\d|3[0-2])");
    private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

    void configure(Config config, @Nullable String proxyUrl) {
        config.setHttpProxy(null);
        config.setHttpsProxy(null);
        choose(URI.create(config.getMasterUrl()), proxyUrl).ifPresent(proxy -> {
            config.setHttpsProxy("http://" + proxy.getHost() + ":" + (proxy.getPort() < 0 ? 80 : proxy.getPort()));
            if (proxy.getUserInfo() != null) {
                String[] login = proxy.getUserInfo().split(":", 2);
                config.setProxyUsername(login[0]);
                config.setProxyPassword(login.length > 1 ? login[1] : "");
                // Unless told otherwise, the JDK drops a proxy's Basic credentials from CONNECT requests.
                System.getProperties().putIfAbsent(TUNNEL_SCHEMES, "");
            }
        });
    }

    Optional<URI> choose(URI server, @Nullable String proxyUrl) {
        if (proxyUrl != null && !proxyUrl.isEmpty()) {
            return Optional.of(parse(proxyUrl, "The context's proxy-url", Reason.BAD_KUBECONFIG));
        }
        String proxy = variable("HTTPS_PROXY");
        boolean exempt = Arrays.stream(variable("NO_PROXY").split(",", -1))
                .anyMatch(entry -> exempts(entry.strip().toLowerCase(Locale.ROOT), server));
        return proxy.isEmpty() || exempt
                ? Optional.empty()
                : Optional.of(parse(proxy, "HTTPS_PROXY", Reason.BAD_USAGE));
    }

    private String variable(String name) {
        String value = environment.getOrDefault(name, "");
        return (value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value).strip();
    }

    private static boolean exempts(String entry, URI server) {
        String host = server.getHost().toLowerCase(Locale.ROOT);
        if (IPV4_RANGE.matcher(entry).matches()) {
            return IPV4.matcher(host).matches() && new IpAddressMatcher(entry).matches(host);
        }
        int port = server.getPort() < 0 ? 443 : server.getPort();
        String domain = entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", "");
        return entry.equals("*") || host.equals(domain) || host.endsWith("." + domain);
    }

    private static URI parse(String text, String source, Reason reason) {
        try {
            URI proxy = URI.create(text.contains("://") ? text : "http://" + text);
            if ("http".equalsIgnoreCase(proxy.getScheme()) && proxy.getHost() != null) {
                return proxy;
            }
        } catch (IllegalArgumentException e) {
            throw unsupported(source, reason);
        }
        throw unsupported(source, reason);
    }

    /** The URL is not repeated, since it may hold a password. */
    private static UpshiftException unsupported(String source, Reason reason) {
        return new UpshiftException(
                reason,
                source + " is not of the form http://HOST:PORT. Upshift cannot use SOCKS proxies or TLS to a proxy.",
                "Use an HTTP proxy, or forward a local port to the API server and set tls-server-name in a kubeconfig.");
    }
}
