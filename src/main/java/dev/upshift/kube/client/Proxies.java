package dev.upshift.kube.client;

import dev.upshift.model.Reason;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.net.ProxyServer;
import io.fabric8.kubernetes.client.Config;
import java.net.PasswordAuthentication;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives fabric8 the proxy that kubectl would take: the context's {@code proxy-url}, or else the environment's. */
public record Proxies(Map<String, String> environment) {
    void configure(Config config, @Nullable String proxyUrl) {
        config.setHttpProxy(null);
        config.setHttpsProxy(null);
        Optional<ProxyServer> chosen = proxyUrl == null || proxyUrl.isEmpty()
                ? new ProxyEnvironment(environment).serverFor(URI.create(config.getMasterUrl()))
                : Optional.of(ProxyServer.parse(proxyUrl, "The context's proxy-url", Reason.BAD_KUBECONFIG));
        chosen.ifPresent(proxy -> {
            config.setHttpsProxy("http://" + proxy.host() + ":" + proxy.port());
            PasswordAuthentication login = proxy.login();
            if (login != null) {
                config.setProxyUsername(login.getUserName());
                config.setProxyPassword(new String(login.getPassword()));
                proxy.allowLogin();
            }
        });
    }
}
