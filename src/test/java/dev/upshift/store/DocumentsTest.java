package dev.upshift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.KubeVersion;
import dev.upshift.model.Reason;
import dev.upshift.model.RuleId;
import dev.upshift.model.UpshiftException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    private static final Findings FINDINGS = new Findings(
            List.of(Finding.blocker(new RuleId("a-rule"))
                    .at(KubeVersion.parse("1.30"))
                    .saying("Café is closed.", "Open it.")),
            List.of());
    private static final String TEXT = Documents.format(DocumentKind.FINDINGS, FINDINGS);

    @TempDir
    Path folder;

    @Test
    void whatIsWrittenIsIndentedAndReadsBack() {
        Path file = folder.resolve("findings.json");

        Documents.write(file, DocumentKind.FINDINGS, FINDINGS);

        assertThat(file).usingCharset(StandardCharsets.UTF_8).hasContent(TEXT);
        assertThat(TEXT).startsWith("{\n  \"kind\": \"findings\",\n").endsWith("\"unread\": []\n}\n");
        assertThat(Documents.read(file, DocumentKind.FINDINGS, Findings.class)).isEqualTo(FINDINGS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void readsEachEncodingWithAndWithoutItsMark(String encoding) throws IOException {
        String windows = TEXT.replace("\n", "\r\n");

        assertThat(read(windows.getBytes(Charset.forName(encoding)))).isEqualTo(FINDINGS);
        assertThat(read(((char) 0xFEFF + windows).getBytes(Charset.forName(encoding))))
                .isEqualTo(FINDINGS);
    }

    @Test
    void fieldsMayBeAddedAndComeInAnyOrder() throws IOException {
        String text = "{\"later\": {\"kind\": 1}, \"findings\": [], \"formatVersion\": 1, \"kind\": \"findings\"}";

        assertThat(read(text.getBytes(StandardCharsets.UTF_8))).isEqualTo(new Findings(List.of(), List.of()));
    }

    @Test
    void aFileCutAtAnyByteIsSaidToBeCutOff() {
        byte[] whole = TEXT.strip().getBytes(StandardCharsets.UTF_8);

        for (int length = 1; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut), "cut at %d", length).hasMessageContaining("is cut off");
        }
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(" \n", "is empty"),
                Arguments.of("kind: findings\n", "is not JSON"),
                Arguments.of("[]", "does not contain a JSON object"),
                Arguments.of("{}", "has no \"kind\""),
                Arguments.of("{\"kind\": \"Pod\"}", "its kind is \"Pod\""),
                Arguments.of(
                        TEXT.replace("\"kind\": \"findings\"", "\"kind\": \"plan\""),
                        "is a plan, not a list of findings"),
                Arguments.of(
                        TEXT.replace("\"formatVersion\": 1", "\"formatVersion\": \"one\""), "formatVersion must be"),
                Arguments.of(TEXT + TEXT, "extra content after the end of the document"),
                Arguments.of(TEXT.replace("\"summary\"", "\"rule\""), "\"rule\" appears twice"),
                Arguments.of(TEXT.replace("\"summary\"", "\"other\""), "findings[0].summary is missing"),
                Arguments.of(TEXT.replace("\"blocker\"", "\"fatal\""), "must be one of blocker, warning, info"),
                Arguments.of(TEXT.replace("\"1.30\"", "1.30"), "findings[0].hop"),
                Arguments.of(TEXT.replace("\"unread\": []", "\"unread\": 3"), "unread must be a list"));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aBadFileIsNamedWithItsFault(String text, String fault) {
        assertThatThrownBy(() -> read(text.getBytes(StandardCharsets.UTF_8)))
                .hasMessageContainingAll("input.json", fault)
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().reason()).isEqualTo(Reason.BAD_FILE));
    }

    @Test
    void aNewerFormatIsRefusedAsThatWhateverElseItHolds() {
        String newer = "{\"findings\": 7, \"kind\": \"findings\", \"formatVersion\": 2}";

        assertThatThrownBy(() -> read(newer.getBytes(StandardCharsets.UTF_8)))
                .isInstanceOfSatisfying(
                        UpshiftException.class,
                        e -> assertThat(e.problem().reason()).isEqualTo(Reason.NEWER_FORMAT));
    }

    @Test
    void anotherEncodingIsRefusedAndNotMisread() {
        assertThatThrownBy(() -> read(TEXT.getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("is not UTF-8");
    }

    @Test
    void aMissingFileAndAFolderAreToldApart() {
        assertThatThrownBy(() -> Documents.read(folder.resolve("x"), DocumentKind.FINDINGS, Findings.class))
                .hasMessageEndingWith("does not exist.");
        assertThatThrownBy(() -> Documents.read(folder, DocumentKind.FINDINGS, Findings.class))
                .hasMessageContaining("is a folder");
    }

    private Findings read(byte[] content) throws IOException {
        return Documents.read(
                Files.write(folder.resolve("input.json"), content), DocumentKind.FINDINGS, Findings.class);
    }
}
