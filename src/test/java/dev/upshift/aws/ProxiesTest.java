package dev.upshift.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.UpshiftException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxiesTest {
    private static final URI EKS = URI.create("https://eks.eu-west-1.amazonaws.com");

    @Test
    void eachSchemeHasItsOwnVariable() {
        Proxies proxies =
                Proxies.of(Map.of("HTTPS_PROXY", "http://secure.example:3128", "http_proxy", "plain.example"));

        assertThat(proxies.serverFor(EKS).orElseThrow().address())
                .isEqualTo(InetSocketAddress.createUnresolved("secure.example", 3128));
        assertThat(proxies.serverFor(URI.create("http://eks.example"))
                        .orElseThrow()
                        .address())
                .isEqualTo(InetSocketAddress.createUnresolved("plain.example", 80));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "*|true",
                ".amazonaws.com|true",
                "amazonaws.com|true",
                "*.AmazonAWS.com|true",
                "a.example, amazonaws.com:443|true",
                "amazonaws.com:8443|false",
                "zonaws.com|false",
                "s3.eu-west-1.amazonaws.com|false"
            })
    void noProxyMatchesWholeLabelsAtTheEnd(String noProxy, boolean exempt) {
        Proxies proxies = Proxies.of(Map.of("HTTPS_PROXY", "proxy.example:3128", "NO_PROXY", noProxy));

        assertThat(proxies.serverFor(EKS).isEmpty()).isEqualTo(exempt);
    }

    @Test
    void loopbackIsNeverProxied() {
        assertThat(Proxies.of(Map.of("HTTP_PROXY", "proxy.example")).serverFor(URI.create("http://127.0.0.1:4566")))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "socks5://me:hunter2@proxy.example",
                "http://me:hunter2@",
                "http://me:hunter2@proxy.example:99999"
            })
    void aProxyThatCannotBeUsedIsRefusedWithoutShowingItsPassword(String address) {
        assertThatThrownBy(() -> Proxies.of(Map.of("HTTPS_PROXY", address)))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("HTTPS_PROXY")
                .hasMessageNotContaining("hunter2");
    }
}
