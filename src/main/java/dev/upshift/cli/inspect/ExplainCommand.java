package dev.upshift.cli.inspect;

import dev.upshift.catalog.RuleBook;
import dev.upshift.cli.support.Format;
import dev.upshift.cli.support.Subcommand;
import dev.upshift.model.ExitCode;
import dev.upshift.report.findings.RulesText;
import dev.upshift.store.DocumentKind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Explain why a rule matters and how to fix what it finds.",
        footer = "  upshift explain removed-api")
public final class ExplainCommand extends Subcommand {
    @Parameters(
            paramLabel = "RULE",
            arity = "0..1",
            description = "A rule's id, as findings show it. Without one, all are listed.")
    private @Nullable String rule;

    @Override
    public Set<Format> formats() {
        return EnumSet.of(Format.TEXT, Format.JSON, Format.MARKDOWN);
    }

    @Override
    public ExitCode run() {
        RuleBook all = RuleBook.of(root().catalog());
        RuleBook book = rule == null ? all : new RuleBook(List.of(all.require(rule)));
        print(
                DocumentKind.RULES,
                book,
                style -> root().format() == Format.MARKDOWN ? RulesText.markdown(book) : RulesText.render(book, style));
        return ExitCode.OK;
    }
}
