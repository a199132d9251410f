package dev.upshift.cli.support;

import dev.upshift.catalog.RuleBook;
import dev.upshift.report.layout.Detail;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags that choose which findings the text and Markdown reports show in full. */
public final class DetailOptions {
    @Option(names = "--all", description = "Show every finding in full, including the less important ones.")
    private boolean all;

    @Option(
            names = "--namespace",
            paramLabel = "NAME",
            split = ",",
            description = "Show only the findings in this namespace. The exit code still reflects all findings.")
    private List<String> namespaces = new ArrayList<>();

    @Option(
            names = "--rule",
            paramLabel = "ID",
            split = ",",
            description = "Show only this rule's findings. The exit code still reflects all findings.")
    private List<String> rules = new ArrayList<>();

    /** A misspelt rule would otherwise look like one that found nothing. */
    public Detail read(RootCommand root) {
        if (!rules.isEmpty()) {
            rules.forEach(RuleBook.of(root.catalog())::require);
        }
        return new Detail(all, Set.copyOf(namespaces), Set.copyOf(rules));
    }
}
