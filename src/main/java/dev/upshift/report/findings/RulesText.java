package dev.upshift.report.findings;

import dev.upshift.catalog.RuleBook;
import dev.upshift.report.layout.Markdown;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import java.util.List;

/** The rule book, for the terminal and for the manual. */
public final class RulesText {
    private static final int FIELD_COLUMN = 5;

    private RulesText() {}

    public static String render(RuleBook book, TextStyle style) {
        Page page = new Page(style);
        book.rules()
                .forEach(rule -> page.section(rule.id())
                        .field("Why", FIELD_COLUMN, rule.why())
                        .field("Fix", FIELD_COLUMN, rule.fix()));
        return page.toString();
    }

    public static String markdown(RuleBook book) {
        Markdown page = new Markdown().heading(1, "Rules");
        page.text(
                "Findings, ignores and 'upshift explain' name a rule by its id. This page is the output of 'upshift explain -o markdown'.");
        book.bySubject()
                .forEach((subject, rules) -> page.heading(2, subject)
                        .table(
                                List.of("Rule", "Why it matters", "Fix"),
                                rules.stream()
                                        .map(rule -> List.of(rule.id(), rule.why(), rule.fix()))
                                        .toList()));
        return page.toString();
    }
}
