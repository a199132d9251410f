package dev.upshift.terraform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.TerraformSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesFileTest {
    @TempDir
    private Path folder;

    @Test
    void onlyTheValueChanges() throws IOException {
        String before = """
                # v = "commented"
                tags = {
                  v = "nested" // }
                  w = "${join("\\"", ["}"])}"
                }
                script = <<-END
                v = "in a heredoc"
                  END
                /* v = 1
                */ v   = "1.32" # pinned
                vv = 1.30""";
        Path file = Files.writeString(folder.resolve("a.tfvars"), before);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        new ValuesFile(file).set(Map.of("v", "1.33", "fresh", "x"));

        assertThat(Files.readString(file)).isEqualTo(before.replace("1.32", "1.33") + "\nfresh = \"x\"\n");
        assertThat(new ValuesFile(file).read())
                .containsEntry("v", "1.33")
                .containsEntry("vv", "1.30")
                .doesNotContainKey("w");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
    }

    @Test
    void jsonKeepsItsOtherValues() throws IOException {
        Path file = Files.writeString(folder.resolve("a.tfvars.json"), "{\"n\": 1.30, \"list\": [1], \"v\": \"1.32\"}");

        new ValuesFile(file).set(Map.of("v", "1.33"));

        assertThat(Files.readString(file)).isEqualToIgnoringWhitespace("{\"n\": 1.30, \"list\": [1], \"v\": \"1.33\"}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v = \"CANARY",
                "v = {",
                "CANARY",
                "v = 1\nv = 2",
                "v =\n",
                "v = <<END\nCANARY",
                "/* CANARY",
                "v = ]",
                "v = \"\\"
            })
    void aBrokenFileIsLeftAloneAndNotQuoted(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("a.tfvars"), text);

        assertThatThrownBy(() -> new ValuesFile(file).set(Map.of("v", "1")))
                .isInstanceOf(UpshiftException.class)
                .hasMessageContaining("see line")
                .hasMessageNotContaining("CANARY");
        assertThat(file).hasContent(text);
    }

    @ParameterizedTest
    @CsvSource({
        "prod.tfvars, prod.tfvars,",
        "z.auto.tfvars, ,",
        "z.auto.tfvars, prod.tfvars, is read after",
        "a.auto.tfvars, , is read after",
        "kept.tfvars, , would not read"
    })
    void valuesMustHaveTheLastWord(String valuesFile, @Nullable String varFile, @Nullable String complaint)
            throws IOException {
        Files.writeString(folder.resolve("prod.tfvars"), "v = 1");
        Files.writeString(folder.resolve("m.auto.tfvars"), "v = 1");
        TerraformSettings root = new TerraformSettings(
                folder.toString(),
                null,
                null,
                Stream.ofNullable(varFile)
                        .map(name -> folder.resolve(name).toString())
                        .toList(),
                folder.resolve(valuesFile).toString(),
                TerraformSettings.Variables.NONE,
                List.of());

        Throwable refusal = catchThrowable(() -> ValuesFile.of(root).requireNotOverridden(root, Set.of("v")));

        assertThat(String.valueOf(refusal)).contains(String.valueOf(complaint));
    }
}
