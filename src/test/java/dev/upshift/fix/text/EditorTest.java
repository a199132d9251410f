package dev.upshift.fix.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.manifest.tree.Field;
import dev.upshift.model.Source;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EditorTest {
    private static String edit(String name, String text, String value) throws Unsafe {
        return Editor.of(name, text).replace(Map.of(new Field(Source.inFile(name, 1), "version", "1.29", ""), value));
    }

    @Test
    void aValueThatWouldLoseItsZeroGetsQuotes() throws Unsafe {
        assertThat(edit("a.yaml", "version: 1.29", "1.30")).isEqualTo("version: \"1.30\"");
        assertThat(edit("a.yaml", "version: '1.29'", "1.30")).isEqualTo("version: '1.30'");
        assertThat(edit("a.yaml", "version: 1.29", "1.31")).isEqualTo("version: 1.31");
    }

    @Test
    void jsonIsEditedInPlace() throws Unsafe {
        assertThat(edit("a.json", "{\"version\":\"1.29\",\n\t\"b\":\t[\n\t\t1]}", "1.30"))
                .isEqualTo("{\"version\":\"1.30\",\n\t\"b\":\t[\n\t\t1]}");
    }

    @Test
    void aValueThatChangesTheStructureIsRefused() {
        assertThatThrownBy(() -> edit("a.yaml", "{version: 1.29}", "1, b: 2")).hasMessageContaining("rest of the file");
    }

    @Test
    void fieldsThatLookAlikeAreRefused() {
        assertThatThrownBy(() -> edit("a.yaml", "[{version: 1.29, a: ''}, {version: 1.29, a: ''}]", "1.31"))
                .hasMessageContaining("look alike");
    }
}
