package dev.upshift.helm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.process.Program;
import dev.upshift.store.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HelmErrorsTest {
    @Test
    void noValueIsShownInAnyFormThatHelmMayQuote() {
        JsonNode values = Json.MAPPER.readTree(
                "{\"auth\": {\"password\": \"hunter\\\"2\", \"pin\": 908172}, \"key\": [\"line one\\nline two\"], \"replicas\": 2}");
        String said =
                "WARNING: old flag\nError: 2 faults: hunter\"2, \"hunter\\\"2\", aHVudGVyIjI=, 908172\nand line two";

        assertThat(HelmErrors.of(new Program.Ended(1, new byte[0], said), values))
                .isEqualTo("Error: 2 faults: ***, \"***\", ***, ***\nand ***".replace('\n', ' '));
    }
}
