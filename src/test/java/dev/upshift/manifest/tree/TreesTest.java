package dev.upshift.manifest.tree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class TreesTest {
    @Test
    void anAnchorInsideAnUnusedFieldKeepsItsValue() {
        JsonNode tree = Trees.parse("""
        env:
          - name: &name API
            value: &old {apiVersion: policy/v1beta1, ports: [80]}
        name: *name
        object: *old
        """, 1).get(0);

        assertThat(tree)
                .hasToString("{\"name\":\"API\",\"object\":{\"apiVersion\":\"policy/v1beta1\",\"ports\":[\"80\"]}}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[*missing]", "{{a: b}: c}", "{a: [b}"})
    void anUnusedFieldMustStillBeValid(String value) {
        assertThatThrownBy(() -> Trees.parse("kind: Pod\nopenAPIV3Schema: " + value + "\n", 1))
                .isInstanceOfSatisfying(
                        Unreadable.class, e -> assertThat(e.line()).contains(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\uFEFF", "%YAML 1.2", "%TAG ! tag:example.com,2000:"})
    void aDocumentLosesItsPrefixButKeepsItsLines(String prefix) {
        assertThat(new Document(prefix + "\nkind: Pod\n", 1).text()).isEqualTo("\nkind: Pod\n");
    }
}
