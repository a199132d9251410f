package dev.upshift.report;

import dev.upshift.model.Findings;
import dev.upshift.model.Names;
import dev.upshift.model.Words;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.findings.FindingsText;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.Markdown;
import dev.upshift.report.plan.PlanText;
import dev.upshift.report.plan.PlanView;
import java.util.List;

/** Findings and plans for a pull request. */
public final class MarkdownReports {
    /** Keeps a comment within the size limit of code hosts. JSON, SARIF and HTML list everything. */
    private static final int MOST_LISTED = 250;

    private MarkdownReports() {}

    public static String of(Findings findings, String title, Detail detail) {
        FindingsView view = FindingsView.of(findings, detail);
        Markdown page = new Markdown().heading(2, title).text(view.headline());
        list(page, view, FindingsText.ADD_ALL);
        return page.toString();
    }

    public static String of(SavedPlan saved, Detail detail) {
        PlanView view = PlanView.of(saved, detail);
        Markdown page = new Markdown().heading(1, view.title()).bullets(lines(view.facts()));
        view.grids().forEach(grid -> page.heading(2, grid.title()).table(grid.headings(), grid.rows()));
        page.heading(2, "Read before you apply").text(view.findings().headline());
        list(page, view.findings(), PlanText.SHOW_ALL);
        page.heading(2, "Running the steps manually")
                .text(
                        "The commands of each step make the same change as apply, but they do not take the cluster lock or run the gates (safety checks). Run this first:")
                .code(view.setUp());
        for (PlanView.Stage stage : view.stages()) {
            page.heading(2, "Stage " + stage.name()).text(stage.summary());
            stage.steps()
                    .forEach(step -> page.heading(3, step.title() + " (about " + step.estimate() + ")")
                            .bullets(lines(step.facts()))
                            .code(step.commands()));
        }
        return page.toString();
    }

    private static void list(Markdown page, FindingsView view, String howToSeeAll) {
        int room = MOST_LISTED;
        for (FindingsView.Group group : view.groups()) {
            page.heading(3, Names.of(group.rank()) + ": " + group.rule() + " (" + group.count() + ")");
            int left = group.count();
            for (FindingsView.Advice advice : group.advice()) {
                List<String> shown = advice.items().stream()
                        .limit(room)
                        .map(FindingsView.Item::toString)
                        .toList();
                if (!shown.isEmpty()) {
                    page.bullets(shown).labelled(advice.label(), advice.text());
                }
                if (!shown.isEmpty() && !advice.commands().isEmpty()) {
                    page.code(advice.commands());
                }
                room -= shown.size();
                left -= shown.size();
            }
            if (left > 0) {
                page.text("Not listed here: " + left + " more. JSON and HTML list them all.");
            }
        }
        if (!view.counted().isEmpty()) {
            page.heading(3, "Less important")
                    .bullets(view.counted().stream()
                            .map(count -> Names.of(count.rank()) + ": " + count.rule() + " (" + count.count() + ")"
                                    + (count.names().isEmpty() ? "" : ": " + Words.some(count.names())))
                            .toList());
        }
        if (view.leftOut() > 0) {
            page.text(FindingsText.leftOut(view, howToSeeAll));
        }
        if (!view.unread().isEmpty()) {
            page.heading(3, FindingsText.UNREAD_HEADING).bullets(view.unread());
        }
    }

    private static List<String> lines(List<PlanView.Fact> facts) {
        return facts.stream().map(fact -> fact.label() + ": " + fact.text()).toList();
    }
}
