package dev.upshift.report;

import com.samskivert.mustache.Mustache;
import dev.upshift.catalog.RuleBook;
import dev.upshift.model.Findings;
import dev.upshift.plan.SavedPlan;
import dev.upshift.report.findings.FindingsView;
import dev.upshift.report.layout.Detail;
import dev.upshift.report.layout.TextStyle;
import dev.upshift.report.plan.PlanView;
import dev.upshift.report.rehearsal.RehearsalView;
import dev.upshift.report.rehearsal.TimelineChart;
import dev.upshift.run.Rehearsal;
import dev.upshift.store.Bundled;
import dev.upshift.store.Json;
import dev.upshift.store.ToolVersion;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Findings and plans as one page that needs no other file, and runs no script. */
public final class HtmlReports {
    /** A longer group starts folded, so that the page stays an overview. */
    private static final int MOST_UNFOLDED = 25;

    private HtmlReports() {}

    public static String of(Findings findings, String title, RuleBook rules) {
        return render(title, FindingsView.of(findings), rules, Map.of());
    }

    public static String of(SavedPlan saved, RuleBook rules) {
        PlanView view = PlanView.of(saved, Detail.FULL);
        return render(view.title(), view.findings(), rules, Map.of("plan", plain(view)));
    }

    public static String of(Rehearsal rehearsal, RuleBook rules) {
        FindingsView culprits = FindingsView.of(new Findings(RehearsalView.culprits(rehearsal), rehearsal.unread()));
        boolean nothingToList =
                culprits.groups().isEmpty() && rehearsal.unread().isEmpty();
        Object view = plain(RehearsalView.of(rehearsal));
        Object chart = plain(TimelineChart.of(rehearsal));
        Map<String, Object> model = Map.of("rehearsal", view, "chart", chart, "withoutFindings", nothingToList);
        return render("Rehearsal: " + rehearsal.title(), culprits, rules, model);
    }

    /** @param html trusted to be safe */
    static String ofProse(String title, String html) {
        return withoutFindings(title, Map.of("prose", html.lines().toList()));
    }

    /** @param overview has facts and grids, as a plan's view does */
    static String ofOverview(String title, Object overview) {
        return withoutFindings(title, Map.of("overview", plain(overview)));
    }

    private static String withoutFindings(String title, Map<String, Object> content) {
        Map<String, Object> model = new HashMap<>(content);
        model.put("withoutFindings", true);
        return render(title, FindingsView.of(new Findings(List.of(), List.of())), new RuleBook(List.of()), model);
    }

    private static String render(String title, FindingsView findings, RuleBook rules, Map<String, Object> more) {
        Map<String, Object> model = new HashMap<>(more);
        model.putIfAbsent("withoutFindings", false);
        model.put("title", title);
        model.put("version", ToolVersion.get());
        model.put("findings", plain(findings));
        List<Map<String, Object>> groups = new ArrayList<>();
        for (FindingsView.Group group : findings.groups()) {
            String why = rules.find(group.rule()).map(RuleBook.Entry::why).orElse("");
            boolean open = group.count() <= MOST_UNFOLDED && group.rank().compareTo(FindingsView.Rank.WARNING) <= 0;
            groups.add(Map.of("group", plain(group), "why", why, "open", open));
        }
        model.put("groups", groups);
        return Mustache.compiler()
                .emptyStringIsFalse(true)
                .withFormatter(value -> TextStyle.clean(String.valueOf(value)))
                .withLoader(name -> new StringReader(Bundled.text("report/" + name)))
                .compile(Bundled.text("report/page.html"))
                .execute(model);
    }

    /** As maps and lists, since the template engine cannot see into records that are not public. */
    private static Object plain(Object view) {
        return Json.MAPPER.convertValue(view, Map.class);
    }
}
