package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Every stored digest depends on this exact text. */
class CanonicalJsonTest {
    private static String canonical(String json) {
        return CanonicalJson.of(Json.MAPPER.readTree(json));
    }

    @Test
    void keysAreSortedAndNumbersAreShort() {
        assertThat(canonical(
                        "{\"b\": [1.0, 2.50, 1e3, 1e999, 12345678901234567890, null], \"a\": {}, \"B\": [true, []]}"))
                .isEqualTo("{\"B\":[true,[]],\"a\":{},\"b\":[1,2.5,1000,\"Infinity\",12345678901234567890,null]}");
    }

    @Test
    void keysAndStringsAreEscapedAlike() {
        String written = "\"\\/ \\\" \\\\ \\n \\u001f \\u00e9 \\ud83d\\ude00\"";
        String expected = "\"/ \\\" \\\\ \\n \\u001F é 😀\"";

        assertThat(canonical("{" + written + ": " + written + "}")).isEqualTo("{" + expected + ":" + expected + "}");
    }
}
