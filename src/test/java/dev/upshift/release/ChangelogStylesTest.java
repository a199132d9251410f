package dev.upshift.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.upshift.catalog.Catalog;
import dev.upshift.model.release.Part;
import dev.upshift.model.release.Release;
import dev.upshift.model.release.ReleaseVersion;
import dev.upshift.report.ReleaseReports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChangelogStylesTest {
    @TempDir
    private Path folder;

    @Test
    void anAddonGetsTheNotesOfItsUpstreamVersionsWithTheUrgentOneFirst() throws IOException {
        String notes = notes("v1.40.0-eksbuild.2", "v1.41.0-eksbuild.1", """
        \uFEFF# v1.41.0
        ### Urgent Upgrade Notes

        Disks made from now on
        cannot be mounted by earlier releases.

        ### Bug Fixes
        * Count attachments properly, which is breaking.

        # v1.40.0
        * An ancient repair.
        """);

        assertThat(notes)
                .contains(
                        "## Before you upgrade\n\n### Urgent upgrade notes\n\n- **web:** Disks made from now on\n  cannot be mounted by earlier releases.\n\n### Breaking",
                        "#### Fixed")
                .doesNotContain("missing", "ancient");
    }

    @Test
    void aNewBuildOfTheSameUpstreamVersionHasNoEntries() throws IOException {
        assertThat(notes("v1.2.0-eksbuild.1", "v1.2.0-eksbuild.3", "# v1.2.0\n- Old."))
                .contains("upstream version stays v1.2.0")
                .doesNotContain("Old.");
        assertThat(notes("v1.2.0-eksbuild.1", "v1.2.0-eksbuild.3", "# v1.2.0-eksbuild.3\n- New.\n# v1.2.0-eksbuild.1"))
                .contains("- New.")
                .doesNotContain("missing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
      '## [%s](https://example.com/compare/a...b) (2027-01-31)' | '### [%s](https://example.com/compare/a...b)'
      '# %s (2027-01-31)'                                       | '### %s (2027-01-31)'
      '#### v%s'                                                | '#### v%s'
      '# Release notes for v%s'                                 | '# Release notes for v%s'
      '## web-%s'                                               | '## Helm chart %s'
      '## Version [%s] - 2027-01-31'                            | '%s~---'
      """)
    void versionsAreFoundAtEveryLevel(String minor, String patch) throws IOException {
        String changelog = String.join(
                "\n\n",
                minor.formatted("1.3.0"),
                "- Too new.",
                patch.formatted("1.2.2"),
                "##### 2.0 migration",
                "- Wanted.",
                patch.formatted("1.2.1"),
                "- Too old.",
                minor.formatted("1.2.0"));

        assertThat(notes("1.2.1", "1.2.2", changelog.replace('~', '\n')))
                .contains("#### 2.0 migration\n\n- Wanted.")
                .doesNotContain("Too ", "missing");
    }

    @Test
    void urgentNotesAreLiftedWhateverHeadingsTheyStandUnder() throws IOException {
        String notes = notes("1.0.0", "1.1.0", """
        # v1.1.0
        ## Changelog since v1.0.0
        ## Urgent Upgrade Notes
        ### (No, really, you MUST read this before you upgrade)
        - Rename the flag.

          Then restart.
        #### A new `policy`
        Grant it first.
        ### Notable Changes
        - Faster, with no user action required.
        - ACTION REQUIRED: move the socket.
        ### [ACTION REQUIRED] New labels
        Relabel.
        ## Dependencies
        - Bumped.
        # v1.0.0
        """);

        assertThat(notes.substring(0, notes.indexOf("## Components")))
                .containsSubsequence(
                        "### Urgent upgrade notes",
                        "Rename the flag.\n\n  Then restart.",
                        "**A new policy**",
                        "Grant it first.",
                        "New labels",
                        "Relabel.",
                        "move the socket")
                .doesNotContain("really", "Faster", "Bumped");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[x](javascript:alert(1))",
                "[x](<JaVa\tScript:alert(1)>)",
                "[x](&#106;avascript:a)",
                "[x](&amp;#106;avascript:a)",
                "<javascript:x>",
                "![x](data:text/html,a)",
                "[x]\n\n  [x]: vbscript:a",
                "Breaking `[x](javascript:a)\n  `",
                "```\n  breaking [x](javascript:a)\n  ```"
            })
    void noLinkCanRunAnything(String entry) throws IOException {
        String notes = notes(
                "1.0.0", "1.1.0", "## 1.1.0\n- " + entry + "\n- [Docs](docs/a.md), [site](https://example.com/a:b)");

        assertThat(HtmlRenderer.builder()
                        .build()
                        .render(Parser.builder().build().parse(notes)))
                .contains("href=\"docs/a.md\"", "href=\"https://example.com/a:b\"")
                .doesNotContainPattern("(href|src)=\"(?!docs/|https:)");
    }

    private String notes(String from, String to, String changelog) throws IOException {
        Files.writeString(Files.createDirectories(folder.resolve("web")).resolve("CHANGELOG.md"), changelog);
        return ReleaseReports.markdown(Comparison.of(side(from), side(to), Catalog.bundled(), folder));
    }

    private static Comparison.Side side(String version) {
        return new Comparison.Side(
                version,
                new Release(
                        null, List.of(new Release.Entry(Part.ADDON, "web", new ReleaseVersion(version))), List.of()),
                List.of());
    }
}
