package dev.upshift.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.kube.Inventory;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

/** The sieve may give up on anything. What it lets pass, the real parser must accept and find nothing in. */
class YamlPrefilterTest {
    private static final Catalog CATALOG = Catalog.bundled();
    private static final PrefilterKeys CLUES = new PrefilterKeys(CATALOG::isFading);

    private static final String PLAIN = """
            --- # a comment
            apiVersion: apps/v1
            kind: Deployment
            metadata:
              name: web  # another
              labels: {}
              annotations:
                note: |-
                  two: lines

                   # of text
                url: http://example.com/a#b
            spec:
              template:
                spec:
                  volumes:
                  - name: "a b"
                    emptyDir:
                  containers:
                    - name: 'main'
                      args:
                        - --flag=1
                        - - nested
                        -
                          key: []
            """;

    private static final List<String> PIECES = List.of(
            " ",
            "  ",
            "\n",
            "\n  ",
            "\n- ",
            ":",
            ": ",
            "- ",
            "-",
            "#",
            " #",
            "\"",
            "'",
            "|",
            ">",
            "[",
            "]",
            "{",
            "}",
            "&a ",
            "*a",
            "!",
            "?",
            "? ",
            "\t",
            "\r",
            "\\",
            "%",
            "@",
            ",",
            "é",
            "<<: ",
            "{{ x }}",
            "beta1",
            "List",
            "gitRepo: x\n",
            "\napiVersion: apps/v1beta1\n",
            "\nkind:\n",
            "null");

    @Test
    void passesThePlainBlockStyleWithEitherLineEnding() {
        for (String text : List.of(PLAIN, PLAIN.replace("\n", "\r\n"))) {
            assertThat(YamlPrefilter.judge(Document.split(text.getBytes(UTF_8)).get(0), CLUES))
                    .isEqualTo(YamlPrefilter.Verdict.PLAIN_OBJECT);
        }
    }

    @Property(seed = "1", tries = 30_000, shrinking = ShrinkingMode.OFF)
    void neverPassesWhatTheParserWouldSayAnythingAbout(@ForAll Random random) {
        StringBuilder text = new StringBuilder(PLAIN);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(text.length());
            text.replace(
                    at,
                    Math.min(text.length(), at + random.nextInt(3)),
                    random.nextInt(4) == 0 ? "" : PIECES.get(random.nextInt(PIECES.size())));
        }

        boolean passed = assertAgrees(text.toString().getBytes(UTF_8));

        Statistics.collect(passed);
        Statistics.coverage(coverage -> coverage.check(true).percentage(share -> share > 10));
    }

    /** Whether the sieve passed any document. */
    static boolean assertAgrees(byte[] stream) {
        boolean passed = false;
        for (Document document : Document.split(stream)) {
            YamlPrefilter.Verdict verdict = YamlPrefilter.judge(document, CLUES);
            if (verdict != YamlPrefilter.Verdict.NEEDS_PARSING) {
                ManifestFileReader.Result parsed =
                        new ManifestFileReader(CATALOG::isFading, CLUES).parseAll(document, "a.yaml");
                assertThat(parsed)
                        .as(document::text)
                        .isEqualTo(new ManifestFileReader.Result(
                                Inventory.EMPTY, List.of(), verdict == YamlPrefilter.Verdict.PLAIN_OBJECT ? 1 : 0));
                passed |= verdict == YamlPrefilter.Verdict.PLAIN_OBJECT;
            }
        }
        return passed;
    }
}
