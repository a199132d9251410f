package dev.upshift.report;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Names;
import dev.upshift.model.Unread;
import java.util.List;
import java.util.function.UnaryOperator;

/** Findings for the terminal. */
public final class FindingsText {
    static final String UNREAD_HEADING = "Could not be read, so what they would show is unknown";

    private static final int LABEL_COLUMN = 9;

    private FindingsText() {}

    public static String render(Findings findings, TextStyle style) {
        FindingsView view = FindingsView.of(findings);
        Page page = new Page(style)
                .text(
                        view.headline(),
                        switch (view.verdict()) {
                            case BLOCKED -> style::bad;
                            case INCOMPLETE -> style::warning;
                            case CLEAR -> style::good;
                        });
        view.groups().forEach(group -> write(page, group));
        unread(page, findings.unread());
        return page.toString();
    }

    /** The findings alone. */
    public static void list(Page page, List<Finding> findings) {
        FindingsView.groupsOf(findings).forEach(group -> write(page, group));
    }

    /** Nothing if all was read. */
    public static void unread(Page page, List<Unread> unread) {
        if (!unread.isEmpty()) {
            FindingsView.causesOf(unread).forEach(page.section(UNREAD_HEADING)::bullet);
        }
    }

    private static void write(Page page, FindingsView.Group group) {
        TextStyle style = page.style();
        UnaryOperator<String> emphasis = switch (group.rank()) {
            case BLOCKER -> style::bad;
            case WARNING -> style::warning;
            case NOTE -> style::strong;
            case KNOWN, IGNORED -> style::faint;
        };
        String count = group.count() > 1 ? " (" + group.count() + ")" : "";
        page.gap().labelled(Page.padded(Names.of(group.rank()), LABEL_COLUMN), emphasis, group.rule() + count);
        Page body = page.indented(LABEL_COLUMN);
        for (FindingsView.Advice advice : group.advice()) {
            advice.items().forEach(item -> body.bullet(item.toString()));
            if (!advice.text().isBlank()) {
                body.indented().labelled(advice.label() + ": ", style::strong, advice.text());
            }
        }
    }
}
