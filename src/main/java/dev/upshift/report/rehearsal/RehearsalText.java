package dev.upshift.report.rehearsal;

import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.layout.Page;
import dev.upshift.report.layout.Table;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanView;
import dev.upshift.run.Rehearsal;
import java.util.Locale;

/** A rehearsal for the terminal. */
public final class RehearsalText {
    private static final int FIELD_COLUMN = 9;

    private RehearsalText() {}

    public static String render(Rehearsal rehearsal, TextStyle style) {
        RehearsalView view = RehearsalView.of(rehearsal);
        Page page = new Page(style);
        Page overview = page.section("Rehearsal: " + rehearsal.title()).gap();
        view.facts().forEach(fact -> overview.field(fact.label(), FIELD_COLUMN, fact.text()));
        FindingsText.list(overview, RehearsalView.culprits(rehearsal));
        view.grids().forEach(grid -> page.section(grid.title()).table(tableOf(grid)));
        view.remarks().forEach(remarks -> remarks.lines().forEach(page.section(remarks.title())::bullet));
        FindingsText.unread(page, rehearsal.unread());
        return page.toString();
    }

    public static Table tableOf(PlanView.Grid grid) {
        Table table = new Table(grid.headings().stream()
                .map(heading -> heading.toUpperCase(Locale.ROOT))
                .toArray(String[]::new));
        grid.rows().forEach(row -> table.row(row.toArray()));
        return table;
    }
}
