package dev.upshift.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpRangeTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8, 10.255.0.0/16, true",
        "10.0.0.0/8, 11.0.0.0/16, false",
        "10.0.0.0/16, 10.0.0.0/8, false",
        "10.0.0.0/25, 10.0.0.127, true",
        "10.0.0.0/25, 10.0.0.128, false",
        "0.0.0.0/0, 255.255.255.255/32, true",
        "2001:db8::/32, 2001:db8:ffff::/48, true",
        "2001:db8::/32, 2001:db9::/48, false",
        "fd00::/8, [fd12::1], true",
        "::/0, 10.0.0.0/8, false",
        "0.0.0.0/0, ::1, false"
    })
    void aRangeContainsOnlyWhatLiesWhollyInsideIt(String outer, String inner, boolean expected) {
        assertThat(parse(outer).contains(parse(inner))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"10.0.0.1/24, true", "10.0.1.0/24, false", "10.0.0.1, false", "0.0.0.0/0, false", "fd00::1/64, true"})
    void anAddressInsideItsBlockHasHostBitsSet(String range, boolean expected) {
        assertThat(parse(range).hasHostBitsSet()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "localhost", "example.com:443", "10.0.0", "10.0.0.256", "10.0.0.0/33", "::/129", "::/"})
    void aHostNameOrAMalformedRangeIsNoRange(String text) {
        assertThat(IpRange.tryParse(text)).isEmpty();
    }

    private static IpRange parse(String text) {
        return IpRange.tryParse(text).orElseThrow();
    }
}
