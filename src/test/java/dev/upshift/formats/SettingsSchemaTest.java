package dev.upshift.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Durations;
import dev.upshift.model.Owner;
import dev.upshift.model.UpshiftException;
import dev.upshift.model.settings.Hook;
import dev.upshift.model.settings.Limit;
import dev.upshift.model.settings.Settings;
import dev.upshift.model.settings.Timeout;
import dev.upshift.store.Json;
import dev.upshift.store.SettingsFile;
import dev.upshift.store.YamlRecords;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The schema is for editors. It must agree with the reader, and both with the manual. */
class SettingsSchemaTest {
    @TempDir
    Path folder;

    static Stream<String> examples() throws IOException {
        return Pattern.compile("```yaml\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("docs/settings.md")))
                .results()
                .map(example -> example.group(1));
    }

    @ParameterizedTest
    @MethodSource("examples")
    void everyExampleInTheManualIsValidAndTakesEffect(String yaml) throws IOException {
        assertThat(violations(yaml)).isEmpty();
        assertThat(load(yaml)).isNotEqualTo(Settings.DEFAULTS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "timeout: {gate: 1m}",
                "timeouts: {gate: 10}",
                "limits: {addons: 0}",
                "addons: {builds: newest}",
                "owners: [{object: coredns, owner: flux}]",
                "hooks: [{name: a, when: verify, command: ls}]",
                "ignores: [{rule: a, reason: b}]",
                "healthUrls: [shop.example.com]",
                "nodegroups: {a: {images: {'1.33': {ami: ami-1, launchTemplateVersion: 2}}}}"
            })
    void whatTheReaderRefusesTheSchemaRefuses(String yaml) {
        assertThatThrownBy(() -> load(yaml)).isInstanceOf(UpshiftException.class);
        assertThat(violations(yaml)).isNotEmpty();
    }

    @Test
    void theSchemaAndTheManualKnowEveryConstant() throws IOException {
        JsonNode schema = Json.MAPPER.readTree(Schemas.file("settings")).get("properties");
        String manual = Files.readString(Path.of("docs/settings.md"));

        assertThat(schema.at("/limits/properties").propertyNames()).containsExactlyElementsOf(keys(Limit.values()));
        assertThat(schema.at("/timeouts/properties").propertyNames()).containsExactlyElementsOf(keys(Timeout.values()));
        assertThat(schema.at("/owners/items/properties/owner/enum")).isEqualTo(Json.MAPPER.valueToTree(Owner.values()));
        assertThat(schema.at("/hooks/items/properties/when/enum"))
                .isEqualTo(Json.MAPPER.valueToTree(Hook.Moment.values()));
        assertThat(Timeout.values())
                .allSatisfy(timeout -> assertThat(manual)
                        .contains("| `%s` | `%s` |"
                                .formatted(keys(timeout).get(0), Durations.format(timeout.byDefault()))));
    }

    private static List<String> keys(Enum<?>... constants) {
        return Arrays.stream(constants).map(YamlRecords::keyOf).toList();
    }

    private static List<String> violations(String yaml) {
        return Schemas.violations("settings", YAMLMapper.shared().readTree(yaml));
    }

    private Settings load(String yaml) throws IOException {
        return SettingsFile.load(Files.writeString(folder.resolve("settings.yaml"), yaml), folder);
    }
}
