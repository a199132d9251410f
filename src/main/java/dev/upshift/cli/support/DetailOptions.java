package dev.upshift.cli.support;

import dev.upshift.catalog.RuleBook;
import dev.upshift.report.layout.Detail;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** How much of the findings the text and Markdown reports show. */
public final class DetailOptions {
    @Option(names = "--all", description = "Show every finding in full, also those of low stakes.")
    private boolean all;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            split = ",",
            description = "Show only the findings in this namespace. The exit code still counts all.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--rule",
            paramLabel = "ID",
            split = ",",
            description = "Show only this rule's findings. The exit code still counts all.")
    private List<String> rules = new ArrayList<>();

    /** A misspelt rule would otherwise look like one that found nothing. */
    public Detail read(RootCommand root) {
        if (!rules.isEmpty()) {
            rules.forEach(RuleBook.of(root.catalog())::require);
        }
        return new Detail(all, Set.copyOf(namespaces), Set.copyOf(rules));
    }
}
