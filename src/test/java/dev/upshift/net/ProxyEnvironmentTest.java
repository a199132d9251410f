package dev.upshift.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.UpshiftException;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyEnvironmentTest {
    @Test
    void eachSchemeHasItsOwnVariableAndUpperCaseWins() {
        ProxyEnvironment proxies = new ProxyEnvironment(Map.of(
                "HTTPS_PROXY",
                "http://secure.example:3128",
                "https_proxy",
                "other.example",
                "http_proxy",
                "plain.example"));

        assertThat(proxies.serverFor(URI.create("https://eks.example")))
                .contains(new ProxyServer("secure.example", 3128, null));
        assertThat(proxies.serverFor(URI.create("http://eks.example")))
                .contains(new ProxyServer("plain.example", 80, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            abc.eks.example    | *                        | false
            abc.eks.example    | localhost, EKS.example   | false
            abc.eks.example    | .eks.example             | false
            eks.example        | eks.example              | false
            eks.example        | .eks.example             | true
            eks.example        | *.eks.example            | true
            abc.eks.example    | *.eks.example:443        | false
            abc.eks.example    | eks.example:8443         | true
            abc.eks.example    | ks.example               | true
            abc.eks.example    | a.example eks.example    | true
            abc.eks.example    | 192.0.2.0/24,            | true
            192.0.2.7          | 192.0.2.0/24             | false
            192.0.2.7          | 192.0.2.128/25           | true
            192.0.2.7          | 192.0.2.0/33, ::/0, 2.7  | true
            192.0.2.7:8443     | 192.0.2.7:8443           | false
            [2001:db8::7]      | 2001:db8::/32            | false
            [2001:db8::7]      | 2001:DB8:0::7            | false
            [2001:db8::7]      | [2001:db8::7]:443        | false
            [2001:db8::7]      | 2001:db9::/32, not:an:ip | true
            localhost:8443     | ''                       | false
            127.0.0.2:8443     | ''                       | false
            [::1]:8443         | ''                       | false
            """)
    void noProxyAndLoopbackAreLeftOut(String host, String noProxy, boolean proxied) {
        ProxyEnvironment proxies =
                new ProxyEnvironment(Map.of("HTTPS_PROXY", "proxy.example:3128", "NO_PROXY", noProxy));

        assertThat(proxies.serverFor(URI.create("https://" + host)).isPresent()).isEqualTo(proxied);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "socks5://me:hunter2@proxy.example",
                "http://me:hunter2@",
                "http://me:hunter2@proxy.example:99999"
            })
    void aProxyThatCannotBeUsedIsRefusedWithoutShowingItsPassword(String address) {
        assertThatThrownBy(new ProxyEnvironment(Map.of("HTTPS_PROXY", address))::prepare)
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("HTTPS_PROXY")
                .hasMessageNotContaining("hunter2");
    }
}
