package dev.upshift.net;

import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.port.PortException;
import dev.upshift.port.PrometheusPort;
import java.net.URI;
import java.util.Map;
import java.util.Objects;

/** Reaches Prometheus at the check's URL. The environment holds the proxy variables and the token. */
public record PrometheusAtUrl(ProxyEnvironment environment) implements PrometheusPort {
    @Override
    public Answer query(PrometheusCheck check) {
        String base = Objects.requireNonNull(check.url()).toASCIIString().replaceFirst("/+$", "");
        URI url = URI.create(base + PrometheusPort.requestFor(check));
        String variable = check.tokenEnv();
        if (variable == null) {
            return HttpGet.send(environment, url, Map.of());
        }
        String token = environment.variables().getOrDefault(variable, "").strip();
        // The JDK would refuse such a header with a message that quotes it.
        if (!token.matches("[!-~]+")) {
            String fault =
                    token.isEmpty() ? " is not set." : " holds spaces or other characters that a token cannot have.";
            throw new PortException(
                    PortException.Kind.DENIED,
                    "The environment variable " + variable + fault,
                    "Set it to the bearer token alone.");
        }
        return HttpGet.send(environment, url, Map.of("Authorization", "Bearer " + token))
                .without(token);
    }
}
