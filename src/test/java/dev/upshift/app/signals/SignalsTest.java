package dev.upshift.app.signals;

import static dev.upshift.app.signals.Monitoring.vector;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.model.settings.HealthCheck;
import dev.upshift.model.settings.PrometheusCheck;
import dev.upshift.net.PrometheusAtUrl;
import dev.upshift.net.ProxyEnvironment;
import dev.upshift.port.HealthPort.Sample;
import dev.upshift.port.PrometheusPort;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SignalsTest {
    private static final String TOKEN = "s3cr3t/Token";
    private final Monitoring server = new Monitoring();
    private final Map<String, String> environment = new HashMap<>();
    private final Signals signals =
            new Signals(new PrometheusAtUrl(new ProxyEnvironment(environment)), null, Signals.TIMEOUT);

    @AfterEach
    void stop() {
        server.close();
    }

    static Stream<Arguments> answers() {
        String success = "{\"status\":\"success\",";
        String typed = success + "\"data\":{\"resultType\":\"%s\",\"result\":%s}}";
        return Stream.of(
                Arguments.of(200, vector("0", "0.1", "1e-3"), "GOOD", "is good"),
                Arguments.of(
                        200,
                        vector("0", "0.11", "0"),
                        "BAD",
                        "the query 'errors' must be at least 0 and at most 0.1, but is 0.11 for errors{pod=\"1\"}."),
                Arguments.of(200, vector("-1"), "BAD", "but is -1 for"),
                Arguments.of(200, vector("NaN", "+Inf", "-Inf"), "BAD", "+Inf for errors{pod=\"1\"}, -Inf for"),
                Arguments.of(200, typed.formatted("scalar", "[1,\"0.05\"]"), "GOOD", "is good"),
                Arguments.of(200, typed.formatted("scalar", "[1,\"2\"]"), "BAD", "but is 2."),
                Arguments.of(200, vector(), "UNKNOWN", "It returned no data."),
                Arguments.of(200, vector("0", "NaN"), "UNKNOWN", "It returned NaN for errors{pod=\"1\"}."),
                Arguments.of(
                        200,
                        typed.formatted("vector", "[{\"metric\":{},\"histogram\":[1,{}]}]"),
                        "UNKNOWN",
                        "It returned no number."),
                Arguments.of(200, typed.formatted("matrix", "[]"), "UNKNOWN", "not an instant vector"),
                Arguments.of(
                        200,
                        vector("0").replace(success, success + "\"warnings\":[\"a store is down\"],"),
                        "UNKNOWN",
                        "partial. a store is down."),
                Arguments.of(200, vector("0").replace(success, success + "\"isPartial\":true,"), "UNKNOWN", "partial"),
                Arguments.of(
                        200,
                        vector("0")
                                .replace(
                                        success,
                                        success + "\"warnings\":[\"PromQL info: metric might not be a counter\"],"),
                        "GOOD",
                        "is good"),
                Arguments.of(
                        400,
                        "{\"status\":\"error\",\"error\":\"parse error\\n\\u001b at 3\"}",
                        "UNKNOWN",
                        "Prometheus answered 400: parse error at 3."),
                Arguments.of(503, vector("0"), "UNKNOWN", "answered 503"),
                Arguments.of(200, "<html>Sign in</html>", "UNKNOWN", "did not come from Prometheus"),
                Arguments.of(200, vector("0").substring(0, 60), "UNKNOWN", "did not come from Prometheus"));
    }

    @ParameterizedTest
    @MethodSource("answers")
    void onlyACompleteAnswerWithinTheLimitsIsGood(int status, String body, Sample.Status expected, String detail) {
        server.answer(status, body);

        Sample sample = sample(server.url(), "errors", null);

        assertThat(sample.status()).isEqualTo(expected);
        assertThat(sample.detail()).contains(detail);
    }

    @Test
    void theQueryArrivesAsItWasWritten() {
        String query = "a{b=~\"é+&time=1#%20\"}\n / 2";

        sample(URI.create(server.url() + "/prom/"), query, null);

        URI asked = server.requests.get(0).uri();
        assertThat(asked.getPath()).isEqualTo("/prom/api/v1/query");
        assertThat(asked.getRawQuery()).doesNotContain("&", "+");
        assertThat(URLDecoder.decode(asked.getRawQuery(), StandardCharsets.UTF_8))
                .isEqualTo("query=" + query);
    }

    @Test
    void theTokenIsSentButNeverShownAndNeverFollowsARedirect() {
        environment.put("TOKEN", TOKEN + "\n");
        server.answer(403, "Refused: " + TOKEN);
        assertThat(sample(server.url(), "errors", "TOKEN").detail())
                .contains("Refused")
                .doesNotContain("s3cr3t");
        assertThat(server.requests.get(0).headers().getFirst("Authorization")).isEqualTo("Bearer " + TOKEN);

        server.answer(asked -> new Monitoring.Reply(302, Map.of("Location", server.url() + "/other"), new byte[0]));
        assertThat(sample(server.url(), "errors", "TOKEN").detail()).contains("redirects are not followed");
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void nothingIsSentWithoutAUsableToken() {
        assertThat(sample(server.url(), "errors", "TOKEN").detail()).contains("TOKEN is not set");
        environment.put("TOKEN", TOKEN + "\nmore");
        assertThat(sample(server.url(), "errors", "TOKEN").detail())
                .contains("TOKEN holds")
                .doesNotContain("s3cr3t");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void theProxyVariablesApply() {
        environment.put("HTTP_PROXY", server.url().toString());
        server.answer(200, vector("0"));

        assertThat(sample(URI.create("http://prometheus.test:9090"), "errors", null))
                .isEqualTo(Sample.GOOD);
        assertThat(server.requests.get(0).uri()).hasHost("prometheus.test");
    }

    @Test
    void aConnectionThatBreaksIsUnknown() {
        server.answer(asked -> {
            throw new IllegalStateException("The server drops the connection.");
        });

        Sample sample = sample(server.url(), "errors", null);

        assertThat(sample.status()).isEqualTo(Sample.Status.UNKNOWN);
        assertThat(sample.detail()).contains("'errors'", "at most 0.1", "did not answer");
    }

    @Test
    void aSourceThatHangsOrThrowsIsUnknown() {
        CompletableFuture<PrometheusPort.Answer> never = new CompletableFuture<>();
        HealthCheck check = checkOf(server.url(), "errors", null);
        assertThat(new Signals(query -> never.join(), null, Duration.ZERO)
                        .sample(check)
                        .detail())
                .contains("is unknown", "no answer within");

        never.completeExceptionally(new IllegalStateException("broken"));
        assertThat(new Signals(query -> never.join(), null, Signals.TIMEOUT)
                        .sample(check)
                        .detail())
                .contains("is unknown", "broken");
    }

    private Sample sample(URI url, String query, @Nullable String tokenEnv) {
        return signals.sample(checkOf(url, query, tokenEnv));
    }

    private static HealthCheck checkOf(URI url, String query, @Nullable String tokenEnv) {
        return new HealthCheck(
                "errors",
                new PrometheusCheck(url, tokenEnv, null, null, null, query, BigDecimal.ZERO, new BigDecimal("0.1")),
                null);
    }
}
