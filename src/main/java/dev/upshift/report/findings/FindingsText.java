package dev.upshift.report.findings;

import dev.upshift.model.Finding;
import dev.upshift.model.Findings;
import dev.upshift.model.Names;
import dev.upshift.model.UnreadableSource;
import dev.upshift.model.Words;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.layout.Wrapper;
import java.util.List;
import java.util.function.UnaryOperator;

/** Findings for the terminal. */
public final class FindingsText {
    public static final String UNREAD_HEADING = "Could not be read, so this report may be incomplete";

    public static final String ADD_ALL = "To see more, use --all, --rule ID or --namespace NAME.";

    private static final int LABEL_COLUMN = 9;

    private FindingsText() {}

    public static String render(Findings findings, Detail detail, TextStyle style) {
        FindingsView view = FindingsView.of(findings, detail);
        Page page = new Page(style)
                .text(
                        view.headline(),
                        switch (view.verdict()) {
                            case BLOCKED -> style::bad;
                            case INCOMPLETE -> style::warning;
                            case CLEAR -> style::good;
                        });
        write(page, view, ADD_ALL);
        unread(page, findings.unread());
        return page.toString();
    }

    /** The findings alone. */
    public static void list(Page page, List<Finding> findings) {
        list(page, findings, Detail.FULL, "");
    }

    /** @param howToSeeAll printed if any finding is not given in full */
    public static void list(Page page, List<Finding> findings, Detail detail, String howToSeeAll) {
        write(page, FindingsView.of(new Findings(findings, List.of()), detail), howToSeeAll);
    }

    public static String leftOut(FindingsView view, String howToSeeAll) {
        return Words.count(view.leftOut(), "finding") + (view.leftOut() == 1 ? " is" : " are") + " not shown in full. "
                + howToSeeAll;
    }

    private static void write(Page page, FindingsView view, String howToSeeAll) {
        view.groups().forEach(group -> write(page, group));
        if (!view.counted().isEmpty()) {
            page.gap();
            view.counted().forEach(count -> label(page, count.rank(), line(count, page.width() - LABEL_COLUMN)));
        }
        if (view.leftOut() > 0) {
            page.gap().text(leftOut(view, howToSeeAll), page.style()::faint);
        }
    }

    /** With as many names as fit. */
    private static String line(FindingsView.Count count, int width) {
        String start = count.rule() + " (" + count.count() + ")";
        String line = start;
        for (int named = 1; named <= count.names().size(); named++) {
            String longer = start + ": " + String.join(", ", count.names().subList(0, named))
                    + (named < count.names().size() ? ", ..." : "");
            if (Wrapper.widthOf(longer) > width) {
                break;
            }
            line = longer;
        }
        return line;
    }

    /** Writes nothing if every source was read. */
    public static void unread(Page page, List<UnreadableSource> unread) {
        if (!unread.isEmpty()) {
            FindingsView.causesOf(unread).forEach(page.section(UNREAD_HEADING)::bullet);
        }
    }

    private static void label(Page page, FindingsView.Rank rank, String text) {
        TextStyle style = page.style();
        UnaryOperator<String> emphasis = switch (rank) {
            case BLOCKER -> style::bad;
            case WARNING -> style::warning;
            case NOTE -> style::strong;
            case KNOWN, IGNORED -> style::faint;
        };
        page.labelled(Page.padded(Names.of(rank), LABEL_COLUMN), emphasis, text);
    }

    private static void write(Page page, FindingsView.Group group) {
        TextStyle style = page.style();
        label(page.gap(), group.rank(), group.rule() + (group.count() > 1 ? " (" + group.count() + ")" : ""));
        Page body = page.indented(LABEL_COLUMN);
        for (FindingsView.Advice advice : group.advice()) {
            advice.items().forEach(item -> body.bullet(item.toString()));
            if (!advice.text().isBlank()) {
                body.indented().labelled(advice.label() + ": ", style::strong, advice.text());
            }
            body.indented().indented().code("", 0, advice.commands());
        }
        if (group.shown() < group.count()) {
            body.bullet("And " + (group.count() - group.shown()) + " more.");
        }
    }
}
