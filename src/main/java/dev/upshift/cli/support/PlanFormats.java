package dev.upshift.cli.support;

import dev.upshift.catalog.RuleBook;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.HtmlReports;
import dev.upshift.report.MarkdownReports;
import dev.upshift.report.layout.Detail;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The formats of a plan for a change review. */
public final class PlanFormats {
    public static final Set<Format> ALL = Collections.unmodifiableSet(EnumSet.complementOf(EnumSet.of(Format.SARIF)));

    private PlanFormats() {}

    /** Empty for text and JSON, which differ from command to command. */
    public static Optional<String> forReview(SavedPlan saved, Detail detail, RootCommand root) {
        return switch (root.format()) {
            case MARKDOWN -> Optional.of(MarkdownReports.of(saved, detail));
            case HTML -> Optional.of(HtmlReports.of(saved, RuleBook.of(root.catalog())));
            case TEXT, JSON, SARIF -> Optional.empty();
        };
    }
}
