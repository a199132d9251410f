package dev.upshift.cli.support;

import dev.upshift.release.Comparison;
import dev.upshift.report.ReleaseReports;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --changelogs} flag, and the rendering of a comparison of releases. */
public final class NotesOptions {
    @Option(
            names = "--changelogs",
            paramLabel = "DIR",
            description = "Write release notes from each NAME/CHANGELOG.md in this folder.")
    private @Nullable Path changelogs;

    public boolean areGiven() {
        return changelogs != null;
    }

    public Comparison compare(Comparison.Side from, Comparison.Side to, RootCommand root) {
        return Comparison.of(from, to, root.catalog(), changelogs);
    }

    public String render(Comparison comparison, Format format, TextStyle style) {
        return switch (format) {
            case JSON -> Documents.format(DocumentKind.RELEASE, comparison);
            case HTML -> ReleaseReports.html(comparison);
            case MARKDOWN -> ReleaseReports.markdown(comparison);
            case TEXT, SARIF ->
                areGiven() ? ReleaseReports.markdown(comparison) : ReleaseReports.text(comparison, style);
        };
    }
}
