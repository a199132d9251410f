package dev.upshift.cli.support;

import dev.upshift.catalog.RuleBook;
import dev.upshift.model.ExitCode;
import dev.upshift.model.Findings;
import dev.upshift.report.HtmlReports;
import dev.upshift.report.MarkdownReports;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.Sarif;
import dev.upshift.report.layout.Detail;
import dev.upshift.store.DocumentKind;
import dev.upshift.store.Documents;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command whose result is findings. */
public abstract class FindingsSubcommand extends Subcommand {
    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "An earlier result of -o json. Only findings that are not in it fail the command.")
    private @Nullable Path baseline;

    @Mixin
    private FailOnOption failOn;

    @Mixin
    private DetailOptions detailOptions;

    /** {@code title} heads the formats that have a heading. */
    public record Report(String title, Findings findings) {}

    public abstract Report find();

    @Override
    public final Set<Format> formats() {
        return EnumSet.allOf(Format.class);
    }

    @Override
    public final ExitCode run() {
        Findings known = baseline == null ? null : Documents.read(baseline, DocumentKind.FINDINGS, Findings.class);
        Detail detail = detailOptions.read(root());
        Report report = find();
        Findings findings =
                known == null ? report.findings() : report.findings().against(known);
        print(style -> switch (root().format()) {
            case TEXT -> FindingsText.render(findings, detail, style);
            case JSON -> Documents.format(DocumentKind.FINDINGS, findings);
            case MARKDOWN -> MarkdownReports.of(findings, report.title(), detail);
            case HTML -> HtmlReports.of(findings, report.title(), RuleBook.of(root().catalog()));
            case SARIF -> Sarif.of(findings, RuleBook.of(root().catalog()));
        });
        return failOn.exitCodeOf(findings);
    }
}
